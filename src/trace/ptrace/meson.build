trace_files += files('interference.c', 'ptrace.c', 'seize.c', 'stops.c', 'tracee.c', 'uring.c')
