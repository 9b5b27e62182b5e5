foreach name, sources : {
  'syntax': [],
  'resolve': ['asking.c'],
  'stock': ['asking.c'],
}
  test('watch-' + name, executable('test-' + name, name + '.c', sources, dependencies: watch),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()}, protocol: 'tap',
    suite: name == 'stock' ? 'guest' : 'host', timeout: 120)
endforeach

# The tests compile it themselves. This holds it to the project's warnings, and to clang-tidy.
static_library('watch-fixture', 'fixture.c')
