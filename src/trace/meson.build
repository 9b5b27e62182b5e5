# With no libc for this target, the kernel's headers come from the host's own folder.
multiarch = run_command('cc', '-print-multiarch', check: true).stdout().strip()
bpf_object = custom_target('tracer.bpf.o', input: 'tracer.bpf.c', output: 'tracer.bpf.o',
  depfile: 'tracer.bpf.d',
  command: [find_program('clang'), '-target', 'bpf', '-mcpu=v3', '-O2', '-g', '-Wall', '-Wextra',
    '-Werror', '-I', meson.project_source_root() / 'src', '-idirafter', '/usr/include' / multiarch,
    '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
embedded_bpf = custom_target('embedded-bpf', input: bpf_object, output: 'embedded.c',
  depfile: 'embedded.d', command: [embed, 'trace_programs', '@OUTPUT@', '@DEPFILE@', '@INPUT@'])

trace_needs = [abi, base, libbpf, dependency('threads')]
trace = declare_dependency(dependencies: trace_needs,
  link_with: static_library('trace', embedded_bpf,
    'assembly.c', 'counts.c', 'ebpf.c', 'event.c', 'filter.c', 'hazard.c', 'launch.c', 'lines.c',
    'live.c', 'proc.c', 'ptrace.c', 'shape.c', 'strace.c', 'strace_calls.c', 'strace_clues.c',
    'strace_event.c', 'strace_seen.c', 'strace_syntax.c', 'strace_table.c', 'strace_tasks.c',
    'trace.c', 'tracee.c',
    dependencies: trace_needs))
