fuzz_needs = [crash, repro, store, vm]
fuzz = declare_dependency(dependencies: fuzz_needs,
  link_with: static_library('fuzz',
    'binaries.c', 'campaign.c', 'casebook.c', 'corpus.c', 'costs.c', 'crashes.c', 'edges.c',
    'hazards.c', 'history.c', 'call_pattern.c', 'probe.c', 'run.c', 'search.c', 'tally.c', 'triage.c',
    'yields.c',
    dependencies: fuzz_needs))
