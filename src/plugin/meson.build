plugin_sources = {
  'coverage': files('coverage.c'),
  'checks': files('checks/allocators.c', 'checks/findings.c', 'checks/heap.c', 'checks/leaks.c',
    'checks/memory.c', 'checks/objects.c', 'checks/plugin.c', 'checks/races.c', 'checks/slab.c',
    'checks/stacks.c'),
}

# By the first API that each serves, the last: QEMU 7.2 to 8.2, 9.0, 9.1 to 11.0, and 11.1.
# QEMU loads these, and QEMU has no sanitizer runtime.
plugins = []
foreach first, last : {'1': '1', '2': '2', '3': '6', '7': '7'}
  foreach name : ['coverage', 'checks']
    plugins += shared_module(name + '-' + first, plugin_sources[name], name_prefix: '',
      include_directories: src, gnu_symbol_visibility: 'hidden',
      c_args: ['-DPLUGIN_API=' + first, '-DPLUGIN_LAST_API=' + last, '-fno-sanitize=all'],
      override_options: ['b_sanitize=none', 'optimization=2', 'debug=false'])
  endforeach
endforeach
