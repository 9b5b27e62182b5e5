# Suites: host needs no QEMU; guest boots the default kernel; faults is the part of that which is
# worth repeating under the sanitizers; kcov needs tools/build-kcov-kernel.
foreach folder : ['wire', 'kernel', 'catalog', 'layout', 'prog', 'focus', 'watch', 'crash', 'vm',
  'repro', 'store', 'report', 'fuzz', 'commands', 'gate']
  subdir(folder)
endforeach
