catalog_fixture = static_library('catalog-fixture', 'fixture.c', 'twin.c', dependencies: catalog)
catalog_folder = '-DCATALOG_FOLDER="@0@"'.format(meson.project_source_root() / 'catalog')
compiler_env = { 'CC': ' '.join(meson.get_compiler('c').cmd_array()) }

foreach name : ['builtin', 'calls', 'constants', 'errors', 'headers', 'layout', 'limits', 'load',
                'properties', 'types']
  test('catalog-' + name,
    executable('test-' + name, name + '.c', link_with: catalog_fixture, dependencies: catalog,
      c_args: catalog_folder),
    args: '--keep-going', env: compiler_env, protocol: 'tap', timeout: 120,
    suite: name == 'headers' ? ['host', 'sanitized'] : 'host')
endforeach

test('update-consts', find_program('update_consts.py'), env: compiler_env, timeout: 120,
  suite: ['host', 'sanitized'])
