foreach name : ['kernel']
  test('kernel-' + name, executable('test-' + name, name + '.c', dependencies: kernel),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap',
    suite: 'host', timeout: 120)
endforeach
