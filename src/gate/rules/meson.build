gate_files += files('arguments.c', 'commands.c', 'paths.c', 'rules.c', 'run.c')
