builtin_catalog = custom_target('builtin-catalog', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'catalog_builtin', '@OUTPUT@', '@DEPFILE@',
    meson.project_source_root() / 'catalog'])

catalog = declare_dependency(dependencies: [arch, base],
  link_with: static_library('catalog', builtin_catalog,
    'catalog.c', 'passes.c',
    'calls/call.c', 'calls/effects.c', 'calls/inherit.c', 'calls/netlink.c',
    'check/nesting.c', 'check/reference.c',
    'core/arena.c', 'core/compiler.c', 'core/position.c', 'core/symbol.c',
    'parse/cexpr.c', 'parse/condition_text.c', 'parse/constant.c', 'parse/constfile.c',
    'parse/cvalue.c', 'parse/decl.c', 'parse/expr.c', 'parse/files.c', 'parse/lexer.c',
    'parse/parser.c',
    'types/builtin.c', 'types/composite.c', 'types/conditional.c', 'types/flagset.c',
    'types/layout.c', 'types/memory.c', 'types/number.c', 'types/record.c', 'types/resource.c',
    'types/template.c', 'types/typing.c',
    dependencies: [arch, base]))
