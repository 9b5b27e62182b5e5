gate_files += files('files.c', 'kernel_file.c', 'nftables.c', 'unit.c')
