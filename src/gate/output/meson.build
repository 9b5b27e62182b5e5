gate_files += files('formats.c', 'offences.c', 'sample.c', 'sites.c', 'verdict.c')
