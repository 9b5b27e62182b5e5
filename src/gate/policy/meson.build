gate_files += files('allowances.c', 'budget.c', 'callset.c', 'condition.c', 'effects.c',
  'exec_rule.c', 'keys.c', 'node.c', 'pattern.c', 'plan.c', 'policy.c', 'policy_calls.c',
  'policy_file.c', 'siblings.c', 'source.c', 'tool.c', 'values.c')
gate_files += custom_target('embedded-siblings', output: 'siblings_yaml.c', depfile: 'siblings.d',
  command: [embed, 'gate_siblings', '@OUTPUT@', '@DEPFILE@', policies / 'siblings.yaml'])
