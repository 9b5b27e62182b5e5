trace_files = [files('address.c', 'counts.c', 'event.c', 'filter.c', 'live.c', 'shape.c', 'sink.c',
  'trace.c', 'process/launch.c', 'process/proc.c')]
foreach folder : ['ebpf', 'ptrace', 'reader', 'stack', 'strace']
  subdir(folder)
endforeach

trace_needs = [arch, base, libbpf, libmnl, stack_needs, dependency('threads')]
trace = declare_dependency(dependencies: trace_needs,
  link_with: static_library('trace', trace_files, dependencies: trace_needs))
