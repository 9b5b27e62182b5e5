gate_files += files('links.c', 'scratch.c', 'writes.c')
