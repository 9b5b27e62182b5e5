gate_files += files('allowances.c', 'budget.c', 'exec_rule.c', 'pattern.c', 'plan.c', 'policy.c',
  'policy_calls.c', 'policy_file.c', 'source.c', 'tool.c', 'values.c')
