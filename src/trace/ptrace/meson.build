trace_files += files('hazard.c', 'ptrace.c', 'stops.c', 'tracee.c')
