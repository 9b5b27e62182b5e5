base = declare_dependency(include_directories: src, dependencies: glib,
  link_with: static_library('base', 'nearest.c', 'textfile.c',
    include_directories: src, dependencies: glib))
