prog_deps = [catalog, meson.get_compiler('c').find_library('m', required: false)]

prog = declare_dependency(dependencies: prog_deps,
  link_with: static_library('prog',
    # The tree
    'arg.c', 'default.c', 'fit.c', 'layout.c', 'lengths.c', 'prog.c', 'results.c', 'target.c',
    'walk.c',
    # Text and wire
    'encode.c', 'parse.c', 'parse_arg.c', 'print.c', 'render.c', 'scanner.c', 'script.c',
    # Generating and mutating
    'alter.c', 'buffers.c', 'builder.c', 'chooser.c', 'fill.c', 'generate.c', 'growth.c',
    'inventory.c', 'numbers.c', 'selection.c', 'splice.c',
    # What the oracles expect
    'expect.c', 'terms.c',
    # Minimising
    'kinship.c', 'minimise.c', 'simplify.c',
    dependencies: prog_deps))
