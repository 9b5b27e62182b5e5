kernel_config = custom_target('kernel-config', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'config_embedded', '@OUTPUT@', '@DEPFILE@',
    meson.current_source_dir() / 'files/fuzzing.config'])

kernel_needs = [arch, base, libarchive, libdw, libelf]
kernel = declare_dependency(dependencies: kernel_needs,
  link_with: static_library('kernel', kernel_config,
    'fetch.c', 'kernel.c', 'tree.c', 'packages.c', 'vmlinux.c', 'elf/dwarf.c', 'elf/dwarf_search.c',
    'elf/id_tables.c', 'modules/built_in.c', 'modules/device_aliases.c',
    'elf/object.c', 'elf/symtab.c', 'files/cache.c', 'files/config.c', 'files/image.c',
    'files/layout.c', 'files/modinfo.c', 'files/module_tree.c', 'files/package.c', 'files/uki.c',
    'files/unpack.c', 'modules/majors.c', 'modules/module.c',
    'modules/parameters.c', 'text/kcov_calls.c',
    'text/operands.c', 'text/textmap.c', 'text/zones.c',
    dependencies: kernel_needs,
    # Else our dwarf.h would hide libdw's.
    implicit_include_directories: false))
