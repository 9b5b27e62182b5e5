gate_files += files('inherited.c', 'links.c', 'mounts.c', 'owned.c', 'scope.c')
