gate_files += files('formats.c', 'offences.c', 'sample.c', 'samples.c', 'sites.c', 'verdict.c')
