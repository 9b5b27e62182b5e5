crash = declare_dependency(dependencies: base,
  link_with: static_library('crash', 'evidence.c', 'report.c', dependencies: base))
