trace_files += files('hazard.c', 'ptrace.c', 'tracee.c')
