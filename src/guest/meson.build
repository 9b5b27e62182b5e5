agent = executable('agent',
  'call.c', 'executor.c', 'helpers.c', 'init.c', 'requests.c', 'setup.c', 'supervisor.c',
  'tidy.c', 'waker.c', 'worker.c',
  include_directories: src, dependencies: dependency('threads'), link_args: ['-static', '-s'],
  override_options: ['b_sanitize=none', 'optimization=2'])
