base = declare_dependency(include_directories: src, dependencies: glib,
  link_with: static_library('base', 'text/flag.c', 'folder.c', 'text/markup.c', 'text/nearest.c', 'text/printable.c', 'text/quantity.c',
    'signals.c', 'textfile.c', 'tool.c',
    include_directories: src, dependencies: glib))
