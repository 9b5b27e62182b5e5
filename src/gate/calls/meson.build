gate_files += files('callset.c', 'condition.c', 'effects.c', 'siblings.c')
