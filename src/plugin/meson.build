# By the first API that each serves, the last: QEMU 7.2 to 8.2, 9.0, 9.1 to 11.0, and 11.1.
# QEMU loads these, and QEMU has no sanitizer runtime.
plugins = []
foreach first, last : {'1': '1', '2': '2', '3': '6', '7': '7'}
  plugins += shared_module('plugin-' + first, 'plugin.c', name_prefix: '', include_directories: src,
    c_args: ['-DPLUGIN_API=' + first, '-DPLUGIN_LAST_API=' + last, '-fno-sanitize=all'],
    override_options: ['b_sanitize=none', 'optimization=2', 'debug=false'])
endforeach
