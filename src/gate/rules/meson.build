gate_files += files('commands.c', 'rules.c', 'run.c')
