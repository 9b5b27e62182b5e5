trace_files += files('hazard.c', 'ptrace.c', 'seize.c', 'stops.c', 'tracee.c', 'uring.c')
