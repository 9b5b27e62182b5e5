cli_sources = files('attachments.c', 'calls.c', 'doctor.c', 'flags.c', 'fuzz.c', 'kernel.c', 'list.c',
  'main.c', 'report.c', 'run.c', 'target.c', 'values.c')
