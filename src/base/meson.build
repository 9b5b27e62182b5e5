base = declare_dependency(include_directories: src, dependencies: glib,
  link_with: static_library('base', 'flag.c', 'folder.c', 'markup.c', 'nearest.c', 'printable.c', 'quantity.c',
    'signals.c', 'textfile.c', 'tool.c',
    include_directories: src, dependencies: glib))
