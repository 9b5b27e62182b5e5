# With no libc for this target, the kernel's headers come from the host's own folder.
multiarch = run_command('cc', '-print-multiarch', check: true).stdout().strip()
bpf_object = custom_target('tracer.bpf.o', input: 'tracer.bpf.c', output: 'tracer.bpf.o',
  depfile: 'tracer.bpf.d',
  command: [find_program('clang'), '-target', 'bpf', '-mcpu=v3', '-O2', '-g', '-Wall', '-Wextra',
    '-Werror', '-I', meson.project_source_root() / 'src', '-idirafter', '/usr/include' / multiarch,
    '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
embedded_bpf = custom_target('embedded-bpf', input: bpf_object, output: 'embedded.c',
  depfile: 'embedded.d', command: [embed, 'trace_programs', '@OUTPUT@', '@DEPFILE@', '@INPUT@'])

trace_files += [embedded_bpf, files('assembly.c', 'ebpf.c', 'programs.c')]
