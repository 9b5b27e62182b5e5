fuzz_needs = [crash, focus, repro, store, vm, watch]
fuzz = declare_dependency(dependencies: fuzz_needs,
  link_with: static_library('fuzz',
    'aim.c', 'binaries.c', 'call_pattern.c', 'campaign.c', 'casebook.c', 'corpus.c', 'costs.c',
    'crashes.c', 'devices.c', 'edges.c', 'foreign.c', 'hazards.c', 'hints.c', 'history.c',
    'losses.c', 'owners.c', 'probe.c', 'reaching.c', 'repertoire.c', 'reproducing.c', 'resuming.c',
    'run.c', 'scout.c', 'search.c', 'spares.c', 'starting.c', 'states.c', 'steering.c',
    'strategies.c', 'suspects.c', 'syncing.c', 'tally.c', 'triage.c', 'voice.c', 'widening.c',
    'yields.c',
    dependencies: fuzz_needs))
