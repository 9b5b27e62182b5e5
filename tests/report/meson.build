foreach name : ['reach', 'status']
  test('report-' + name, executable('test-' + name, name + '.c', dependencies: report),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap',
    suite: 'host', timeout: 120)
endforeach
