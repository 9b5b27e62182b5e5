prog_sample = static_library('prog-sample', 'invariants.c', 'sample.c', dependencies: prog)

foreach name : ['text', 'encode', 'expect', 'selection', 'minimise', 'generate', 'hints', 'paths',
                'source', 'logs', 'script', 'conditions', 'aliases', 'disks', 'convert']
  test('prog-' + name,
    executable('test-' + name, name + '.c', link_with: prog_sample, dependencies: prog),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap', timeout: 120,
    suite: name == 'source' ? ['host', 'sanitized'] : 'host')
endforeach
