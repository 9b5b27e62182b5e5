gate_files += files('keys.c', 'node.c')
