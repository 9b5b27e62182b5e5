gate_files += files('bpf.c', 'export.c', 'oci.c', 'profile.c', 'systemd.c')
