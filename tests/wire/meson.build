foreach name : ['filter']
  test('wire-' + name, executable('test-' + name, name + '.c', dependencies: base),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap',
    suite: 'host', timeout: 120)
endforeach
