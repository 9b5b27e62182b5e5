catalog_fixture = static_library('catalog-fixture', 'fixture.c', dependencies: catalog)

foreach name : ['calls', 'constants', 'errors', 'layout', 'limits', 'load', 'properties', 'types']
  test('catalog-' + name,
    executable('test-' + name, 'test_' + name + '.c', link_with: catalog_fixture,
      dependencies: catalog),
    protocol: 'tap', suite: 'host')
endforeach
