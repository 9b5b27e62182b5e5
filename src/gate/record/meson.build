gate_files += files('merge.c', 'record.c')
