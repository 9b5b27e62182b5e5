foreach name : ['effects', 'properties', 'tables', 'tools']
  test('gate-' + name, executable('test-' + name, name + '.c', dependencies: gate),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap', timeout: 300,
    suite: name == 'properties' ? ['host', 'sanitized'] : 'host')
endforeach

# A sanitizer's own calls would be counted, and its leak check does not work under ptrace.
actor = executable('actor', 'support/actor.c', dependencies: dependency('threads'),
  override_options: ['b_sanitize=none'])
dump_events = executable('dump-events', 'support/dump_events.c', dependencies: [trace, jansson])
caller = executable('caller', 'support/caller.c', '../../src/arch/names.c',
  include_directories: src, dependencies: dependency('threads'),
  override_options: ['b_sanitize=none'])
gate_env = command_env + {
  'ACTOR': actor.full_path(),
  'PYTHONPATH': command_env['PYTHONPATH'] + ':' + meson.current_source_dir() / 'support',
}
foreach name : ['arguments', 'budgets', 'changes', 'dry_runs', 'events', 'exports', 'loads',
    'logs', 'policies', 'probes', 'records', 'rules', 'stacks', 'tracing']
  waiting = name in ['budgets', 'loads', 'records'] ? ['waiting'] : []
  test('gate-' + name, python, args: files(name + '.py'), env: gate_env,
    depends: [trapline, actor, caller, dump_events], protocol: 'tap', priority: 1, timeout: 900,
    suite: ['host', 'sanitized'] + waiting)
endforeach
