prog_deps = [arch, catalog, libarchive, zlib,
  meson.get_compiler('c').find_library('m', required: false)]

source_snippets = custom_target('source-snippets', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'source_snippet_files', '@OUTPUT@', '@DEPFILE@',
    meson.current_source_dir() / 'csource/snippets', arch_snippets,
    meson.project_source_root() / 'src/guest/pseudo',
    meson.project_source_root() / 'src/guest/runtime'])

workloads = custom_target('workloads', output: 'workloads.c', depfile: 'workloads.d',
  command: [embed, 'workload_files', '@OUTPUT@', '@DEPFILE@',
    meson.project_source_root() / 'workloads'])

images = custom_target('images', output: 'images.c', depfile: 'images.d',
  command: [embed, 'image_files', '@OUTPUT@', '@DEPFILE@', meson.project_source_root() / 'images'])

prog = declare_dependency(dependencies: prog_deps,
  link_with: static_library('prog',
    'core/any.c', 'core/arg.c', 'core/conditions.c', 'core/default.c', 'core/layout.c',
    'core/lengths.c', 'core/limits.c', 'core/prog.c', 'core/results.c', 'core/target.c',
    'core/walk.c',
    'text/parse.c', 'text/parse_arg.c', 'text/print.c', 'text/scanner.c', 'text/script.c',
    'text/syz_log.c', 'check/conformance.c', 'check/expect.c', 'encode/encode.c', 'encode/render.c',
    'encode/replies.c',
    images, 'disks/checksums.c', 'disks/damage.c', 'disks/disk_calls.c', 'disks/image.c',
    'select/aliases.c', 'select/described.c',
    'select/domains.c', 'select/paths.c', 'select/resources.c', 'select/selection.c',
    'select/unsupported.c',
    'disks/fsck.c', 'disks/pack.c', 'disks/soundness.c', '../guest/pseudo/disks/disk_image.c',
    'generate/disks.c', 'csource/images.c',
    'minimise/dependencies.c', 'minimise/join.c', 'minimise/minimise.c', 'minimise/simplify.c',
    'generate/buffers.c', 'generate/builder.c', 'generate/choice_table.c', 'generate/fill.c',
    'generate/generate.c', 'generate/insert.c', 'generate/mutate_args.c', 'generate/numbers.c',
    'generate/value_pool.c',
    'mutate/extend.c', 'mutate/hints.c', 'mutate/mutate.c', 'mutate/pairs.c', 'mutate/splice.c',
    workloads, 'import/convert.c', 'import/corpus_db.c', 'import/match.c', 'import/seeds.c',
    'import/transcript.c',
    source_snippets, 'csource/source.c', 'csource/calls.c', 'csource/checks.c', 'csource/memory.c',
    'csource/needs.c', 'csource/snippets.c', 'csource/quote.c', 'csource/value.c',
    dependencies: prog_deps))
