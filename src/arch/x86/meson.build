arch = declare_dependency(include_directories: src,
  link_with: static_library('arch', '../names.c', 'constants.c', include_directories: src))
