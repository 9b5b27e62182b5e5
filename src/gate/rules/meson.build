gate_files += files('arguments.c', 'budgets.c', 'commands.c', 'lists.c', 'paths.c', 'rules.c',
  'run.c', 'samples.c')
