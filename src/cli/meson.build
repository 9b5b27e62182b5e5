cli_sources = files('attachments.c', 'calls.c', 'doctor.c', 'export.c', 'flags.c', 'fuzz.c',
  'gate.c', 'kernel.c', 'list.c', 'main.c', 'merge.c', 'output.c', 'record.c', 'report.c',
  'repro.c', 'restore.c', 'run.c', 'target.c', 'triage.c', 'values.c', 'watching.c')
