gate_files += files('formats.c', 'offences.c', 'verdict.c')
gate_files += files('../rules/budgets.c', '../rules/lists.c')
