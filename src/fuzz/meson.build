fuzz_needs = [crash, store, vm]
fuzz = declare_dependency(dependencies: fuzz_needs,
  link_with: static_library('fuzz',
    'binaries.c', 'campaign.c', 'corpus.c', 'costs.c', 'edges.c', 'history.c', 
    'probe.c', 'search.c', 'tally.c', 'triage.c', 'yields.c',
    dependencies: fuzz_needs))
