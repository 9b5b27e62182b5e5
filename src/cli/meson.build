cli_sources = files(
  'common/calls.c', 'common/command.c', 'common/drivers.c', 'common/flags.c', 'common/learning.c',
  'common/output.c', 'common/subject.c', 'common/target.c',
  'fuzzing/driver.c', 'fuzzing/request.c', 'fuzzing/stage.c',
  'describe.c', 'doctor.c', 'export.c', 'fuzz.c', 'gate.c', 'kernel.c', 'list.c', 'main.c',
  'merge.c', 'record.c', 'report.c', 'repro.c', 'run.c', 'triage.c')
