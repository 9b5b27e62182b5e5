# Position-independent, or its heap would now and then land in the programs' data area.
agent = executable('agent',
  'abilities.c', 'call.c', 'executor.c', 'health.c', 'helpers.c', 'init.c', 'kcov.c', 'listing.c',
  'probes.c', 'requests.c', 'setup.c', 'standalone.c', 'supervisor.c', 'tidy.c', 'waker.c',
  'worker.c', pseudo_sources,
  include_directories: src, dependencies: dependency('threads'),
  c_args: '-fno-sanitize=all', pie: true, link_args: ['-static-pie', '-s'],
  override_options: ['b_sanitize=none', 'optimization=2'])
