gate_files += files('files.c', 'nftables.c', 'state.c', 'unit.c')
