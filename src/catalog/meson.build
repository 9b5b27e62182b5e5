builtin_catalog = custom_target('builtin-catalog', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'catalog_builtin', '@OUTPUT@', '@DEPFILE@',
    meson.project_source_root() / 'catalog'])

catalog = declare_dependency(dependencies: [abi, base],
  link_with: static_library('catalog', builtin_catalog,
    'arena.c', 'builtin.c', 'call.c', 'catalog.c', 'cexpr.c', 'compiler.c', 'constant.c',
    'constfile.c', 'cvalue.c', 'decl.c', 'effects.c', 'expr.c', 'files.c', 'flagset.c',
    'holder.c', 'layout.c', 'lexer.c', 'memory.c', 'nesting.c', 'number.c', 'parser.c',
    'passes.c', 'position.c', 'record.c', 'reference.c', 'resource.c', 'symbol.c', 'template.c',
    'typing.c', dependencies: [abi, base]))
