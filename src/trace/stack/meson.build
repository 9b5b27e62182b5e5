trace_files += files('frame.c', 'locate.c', 'module.c', 'sent.c', 'stack.c', 'stopped.c',
  'symbols.c', 'unwind.c')
stack_needs = [crash, meson.get_compiler('c').find_library('stdc++')]
