# Without a static libc it uses the shared one, which trapline puts in each guest.
has_static_libc = meson.get_compiler('c').links('int main(void) { return 0; }',
  args: ['-fPIE', '-static-pie'], name: 'a static libc')

# Position-independent, or its heap would now and then land in the programs' data area.
agent = executable('agent',
  'abilities.c', 'call.c', 'executor.c', 'health.c', 'helpers.c', 'init.c', 'kcov.c', 'listing.c',
  'memory.c', 'probes.c', 'requests.c', 'setup.c', 'standalone.c', 'supervisor.c', 'tidy.c',
  'waker.c', 'worker.c', pseudo_sources,
  include_directories: src, dependencies: dependency('threads'),
  c_args: '-fno-sanitize=all', pie: true,
  link_args: has_static_libc ? ['-static-pie', '-s'] : ['-s'],
  override_options: ['b_sanitize=none', 'optimization=2'])
