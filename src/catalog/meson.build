builtin_catalog = custom_target('builtin-catalog', output: 'builtin.c', depfile: 'builtin.d',
  command: [embed, 'catalog_builtin', '@OUTPUT@', '@DEPFILE@',
    meson.project_source_root() / 'catalog'])

catalog = declare_dependency(dependencies: base,
  link_with: static_library('catalog', builtin_catalog, dependencies: base))
