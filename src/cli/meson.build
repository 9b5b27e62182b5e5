cli_sources = files(
  'common/calls.c', 'common/drivers.c', 'common/command.c', 'common/flags.c', 'common/output.c', 'common/subject.c',
  'common/target.c',
  'doctor.c', 'export.c', 'fuzz.c', 'gate.c', 'kernel.c', 'list.c', 'main.c', 'merge.c', 'record.c',
  'report.c', 'repro.c', 'run.c', 'triage.c')
