# The yardsticks are built the same way in every build.
yardstick = {'override_options': ['b_sanitize=none', 'optimization=2']}
executable('ceiling_init', 'ceiling_init.c', link_args: '-static', kwargs: yardstick)
shared_module('ceiling_plugin', 'ceiling_plugin.c', name_prefix: '', kwargs: yardstick)
shared_module('referee', 'referee.c', name_prefix: '', kwargs: yardstick)
executable('call_loop', 'call_loop.c', kwargs: yardstick)

executable('nodes', 'nodes.c', dependencies: store, build_by_default: false)
wrapped = []
foreach name : ['guest_poll', 'guest_lanes', 'guest_faulted_job', 'guest_overdue_us',
  'machine_spec', 'machine_facts', 'launcher_is_outdated', 'steering_has_states']
  wrapped += '-Wl,--wrap=' + name
endforeach
executable('simulated', 'simulated.c', dependencies: fuzz, link_args: wrapped)
# Only clang links it; bench/refusing.py makes the build that it needs.
executable('parsers', 'parsers.c', dependencies: [trace, vm], link_args: '-fsanitize=fuzzer',
  build_by_default: false)
