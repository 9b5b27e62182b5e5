gate_files += files('load.c', 'session.c', 'watch.c')
