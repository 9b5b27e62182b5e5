arch = declare_dependency(include_directories: src,
  link_with: static_library('arch', 'calls.c', 'constants.c', include_directories: src))
