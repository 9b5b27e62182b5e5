arch = declare_dependency(include_directories: src,
  link_with: static_library('arch', 'names.c',
    'x86/boot.c', 'x86/decode.c', 'x86/info.c', 'x86/registers.c', include_directories: src))

# What the agent is linked with, and what repro.c embeds.
arch_guest_sources = files('x86/guest.c')
arch_snippets = files('x86/entry.h', 'x86/restart.h')
