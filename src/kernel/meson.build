kernel_config = custom_target('kernel-config', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'config_embedded', '@OUTPUT@', '@DEPFILE@',
    meson.current_source_dir() / 'fuzzing.config'])

kernel_needs = [base, libarchive, libdw, libelf]
kernel = declare_dependency(dependencies: kernel_needs,
  link_with: static_library('kernel', kernel_config,
    'bzimage.c', 'cache.c', 'config.c', 'dwarf.c', 'dwarf_search.c', 'fetch.c', 'kernel.c',
    'layout.c', 'modinfo.c', 'module.c', 'module_tree.c', 'object.c', 'operands.c', 'package.c',
    'packages.c', 'parameters.c', 'pvh.c', 'symtab.c', 'textmap.c', 'uki.c', 'unpack.c',
    'vmlinux.c', 'x86.c', 'zones.c',
    dependencies: kernel_needs,
    # Else our dwarf.h would hide libdw's.
    implicit_include_directories: false))
