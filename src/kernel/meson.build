kernel_config = custom_target('kernel-config', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'config_embedded', '@OUTPUT@', '@DEPFILE@',
    meson.current_source_dir() / 'files/fuzzing.config'])

kernel_needs = [arch, base, libarchive, libdw, libelf]
kernel = declare_dependency(dependencies: kernel_needs,
  link_with: static_library('kernel', kernel_config,
    'files/image.c', 'files/cache.c', 'files/config.c', 'elf/dwarf.c', 'elf/dwarf_search.c', 'fetch.c', 'kernel.c',
    'files/layout.c', 'files/modinfo.c', 'modules/module.c', 'files/module_tree.c', 'elf/object.c', 'text/operands.c', 'files/package.c',
    'packages.c', 'modules/parameters.c', 'elf/symtab.c', 'text/textmap.c', 'files/uki.c', 'files/unpack.c',
    'vmlinux.c', 'text/zones.c',
    dependencies: kernel_needs,
    # Else our dwarf.h would hide libdw's.
    implicit_include_directories: false))
