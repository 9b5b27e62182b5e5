repro_needs = [crash, vm]
repro = declare_dependency(dependencies: repro_needs,
  link_with: static_library('repro',
    'compile.c', 'ladder.c', 'replay.c', 'reproduce.c', 'shrink.c', 'trials.c',
    dependencies: repro_needs))
