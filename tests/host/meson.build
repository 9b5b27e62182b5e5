foreach name, needs : {
  'console': [vm],
  'exchange': [store],
  'filter': [base],
  'hazards': [fuzz],
  'kernel': [kernel],
  'lanes': [vm],
  'oracle': [vm],
  'reach': [report],
  'report': [crash],
  'script': [prog],
  'shrink': [repro],
  'states': [fuzz],
  'status': [report],
  'store': [store],
  'trial': [vm],
  'triage': [fuzz],
  'yields': [fuzz],
}
  test('host-' + name, executable('test-' + name, name + '.c', dependencies: needs),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap',
    suite: name == 'trial' ? 'guest' : 'host', timeout: 120)
endforeach
