prog_deps = [abi, catalog, zlib, meson.get_compiler('c').find_library('m', required: false)]

source_snippets = custom_target('source-snippets', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'source_snippet_files', '@OUTPUT@', '@DEPFILE@',
    meson.current_source_dir() / 'snippets', pseudo_sources, files('../guest/pseudo/pseudo.h'),
    files('../wire/entry.h', '../wire/inject.h', '../wire/isolate.h', '../wire/limits.h',
      '../wire/lockers.h', '../wire/network.h', '../wire/tap.h')])

workloads = custom_target('workloads', output: 'workloads.c', depfile: 'workloads.d',
  command: [embed, 'workload_files', '@OUTPUT@', '@DEPFILE@',
    meson.project_source_root() / 'workloads'])

prog = declare_dependency(dependencies: prog_deps,
  link_with: static_library('prog',
    # The tree
    'absence.c', 'arg.c', 'default.c', 'fit.c', 'layout.c', 'lengths.c', 'prog.c', 'results.c',
    'squashed.c', 'target.c', 'walk.c',
    # Text and wire
    'encode.c', 'parse.c', 'parse_arg.c', 'print.c', 'render.c', 'scanner.c', 'script.c',
    'syz_log.c',
    # Seeds
    workloads, 'corpus_db.c', 'likeness.c', 'seeds.c', 'transcript.c',
    # Generating and mutating
    'alter.c', 'buffers.c', 'builder.c', 'chooser.c', 'domains.c', 'fill.c', 'generate.c',
    'growth.c', 'hinter.c', 'inventory.c', 'numbers.c', 'pairs.c', 'paths.c', 'selection.c',
    'splice.c',
    # What the oracles expect
    'expect.c', 'terms.c',
    # Reproducers in C
    source_snippets, 'source.c', 'source_calls.c', 'source_checks.c', 'source_memory.c',
    'source_needs.c', 'source_snippets.c', 'source_text.c', 'source_value.c',
    # Minimising
    'kinship.c', 'minimise.c', 'simplify.c',
    dependencies: prog_deps))
