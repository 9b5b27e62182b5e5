fuzz_needs = [crash, focus, repro, store, vm, watch]
fuzz = declare_dependency(dependencies: fuzz_needs,
  link_with: static_library('fuzz',
    'aim.c', 'binaries.c', 'call_pattern.c', 'campaign.c', 'casebook.c', 'corpus.c', 'costs.c',
    'crashes.c', 'edges.c', 'hazards.c', 'history.c', 'probe.c', 'run.c', 'scout.c', 'search.c',
    'states.c', 'steering.c', 'tally.c', 'triage.c', 'voice.c', 'yields.c',
    dependencies: fuzz_needs))
