foreach name : ['condense', 'report']
  test('crash-' + name, executable('test-' + name, name + '.c', dependencies: crash),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap',
    suite: 'host', timeout: 120)
endforeach
