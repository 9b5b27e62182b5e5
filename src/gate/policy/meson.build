gate_files += files('budget.c', 'callset.c', 'keys.c', 'node.c', 'plan.c', 'policy.c',
  'policy_file.c', 'source.c', 'tool.c')
