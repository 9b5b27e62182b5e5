gate_files += files('arguments.c', 'budgets.c', 'changes.c', 'commands.c', 'lists.c', 'paths.c',
  'rules.c', 'run.c', 'source.c', 'unchanged.c', 'unseen.c', 'writes.c')
