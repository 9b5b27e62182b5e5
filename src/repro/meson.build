repro_needs = [crash, vm]
repro = declare_dependency(dependencies: repro_needs,
  link_with: static_library('repro',
    'compile.c', 'detectors.c', 'ladder.c', 'setup/attachments.c', 'setup/guest_json.c', 'setup/modules.c', 'replay.c', 'reproduce.c', 'shrink.c',
    'testbed.c', 'trials.c',
    dependencies: repro_needs))
