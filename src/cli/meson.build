cli_sources = files('attachments.c', 'calls.c', 'doctor.c', 'export.c', 'flags.c', 'fuzz.c',
  'gate.c', 'kernel.c', 'list.c', 'main.c', 'output.c', 'record.c', 'report.c', 'run.c',
  'target.c', 'triage.c', 'values.c', 'watching.c')
