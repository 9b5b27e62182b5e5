# The yardsticks. They leave parameters of QEMU's callbacks unused.
yardstick = {'override_options': ['b_sanitize=none', 'optimization=2'],
  'c_args': '-Wno-unused-parameter'}
executable('ceiling_init', 'ceiling_init.c', link_args: '-static', kwargs: yardstick)
shared_module('ceiling_plugin', 'ceiling_plugin.c', name_prefix: '', kwargs: yardstick)
shared_module('referee', 'referee.c', name_prefix: '', kwargs: yardstick)
