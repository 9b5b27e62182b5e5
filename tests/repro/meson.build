foreach name : ['attachments', 'journal', 'minimise']
  test('repro-' + name, executable('test-' + name, name + '.c', dependencies: repro),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap',
    suite: 'host', timeout: 120)
endforeach
