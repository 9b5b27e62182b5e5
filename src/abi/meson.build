abi = declare_dependency(include_directories: src,
  link_with: static_library('abi', 'calls.c', include_directories: src))
