builtin_catalog = custom_target('builtin-catalog', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'catalog_builtin', '@OUTPUT@', '@DEPFILE@',
    meson.project_source_root() / 'catalog'])

catalog = declare_dependency(dependencies: [arch, base],
  link_with: static_library('catalog', builtin_catalog,
    'compile/arena.c', 'types/builtin.c', 'calls/call.c', 'catalog.c', 'parse/cexpr.c', 'compile/compiler.c', 'parse/constant.c',
    'parse/constfile.c', 'parse/cvalue.c', 'parse/decl.c', 'calls/effects.c', 'parse/expr.c', 'parse/files.c', 'types/flagset.c',
    'types/holder.c', 'types/layout.c', 'parse/lexer.c', 'types/memory.c', 'calls/nesting.c', 'types/number.c', 'parse/parser.c',
    'passes.c', 'compile/position.c', 'types/record.c', 'calls/reference.c', 'types/resource.c', 'compile/symbol.c', 'types/template.c',
    'types/typing.c', dependencies: [arch, base]))
