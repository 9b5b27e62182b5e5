repro_needs = [crash, vm]
repro = declare_dependency(dependencies: repro_needs,
  link_with: static_library('repro',
    'base.c', 'call_trace.c', 'causes.c', 'compile.c', 'debugger.c', 'detectors.c', 'guesses.c',
    'guests.c', 'journal.c', 'minimise.c', 'recheck.c', 'replay.c', 'reproduce.c', 'trials.c',
    'setup/attachments.c', 'setup/guest_json.c', 'setup/modules.c',
    dependencies: repro_needs))
