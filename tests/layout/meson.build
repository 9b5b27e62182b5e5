catalog_folder = meson.project_source_root() / 'catalog'
compiler_env = { 'CC': ' '.join(meson.get_compiler('c').cmd_array()) }

test('layout', executable('layout', 'layout.c', 'twin.c', dependencies: catalog,
    c_args: '-DCATALOG_FOLDER="@0@"'.format(catalog_folder)),
  args: '--keep-going', env: compiler_env, protocol: 'tap', suite: 'host', timeout: 120)

test('builtin-catalog', executable('contents', 'contents.c', dependencies: [arch, catalog]),
  protocol: 'tap', suite: 'host')

test('update-consts', find_program('update_consts.py'), env: compiler_env, suite: 'host',
  timeout: 120)
