gate_files += files('formats.c', 'offences.c', 'verdict.c')
