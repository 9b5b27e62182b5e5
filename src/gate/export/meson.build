gate_files += files('export.c')
