base = declare_dependency(include_directories: src, dependencies: glib,
  link_with: static_library('base', 'folder.c', 'signals.c', 'textfile.c', 'tool.c',
    'text/flag.c', 'text/hex.c', 'text/markup.c', 'text/nearest.c', 'text/printable.c',
    'text/quantity.c', include_directories: src, dependencies: glib))
