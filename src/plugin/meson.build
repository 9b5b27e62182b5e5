# QEMU loads this, and QEMU has no sanitizer runtime.
plugin = shared_module('plugin', 'plugin.c', name_prefix: '', include_directories: src,
  override_options: ['b_sanitize=none', 'optimization=2', 'debug=false'])
