foreach name : ['hazards', 'states', 'triage', 'yields']
  test('fuzz-' + name, executable('test-' + name, name + '.c', dependencies: fuzz),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap',
    suite: 'host', timeout: 120)
endforeach
