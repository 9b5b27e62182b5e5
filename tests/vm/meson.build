foreach name : ['console', 'kmemleak', 'lanes', 'options', 'oracle', 'trial']
  test('vm-' + name, executable('test-' + name, name + '.c', dependencies: vm),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap',
    suite: name == 'trial' ? 'guest' : 'host', timeout: 120)
endforeach
