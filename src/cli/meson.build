cli_sources = files('common/command.c', 'common/calls.c', 'doctor.c', 'export.c', 'common/flags.c',
  'fuzz.c',
  'gate.c', 'kernel.c', 'list.c', 'main.c', 'merge.c', 'common/output.c', 'record.c', 'report.c',
  'repro.c', 'run.c', 'common/target.c', 'triage.c', 'common/subject.c')
