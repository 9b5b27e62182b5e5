crash = declare_dependency(dependencies: kernel,
  link_with: static_library('crash', 'draft.c', 'evidence.c', 'kinds.c', 'logline.c', 'pattern.c',
    'report.c', 'stack.c', 'symbolise.c', dependencies: kernel))
