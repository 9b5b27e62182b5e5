foreach name : ['exchange', 'merging', 'recovery', 'store']
  test('store-' + name, executable('test-' + name, name + '.c', dependencies: store),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap',
    suite: 'host', timeout: 120)
endforeach
