# Suites: host needs no QEMU; guest boots the default kernel; faults is the part of that which is
# worth repeating under the sanitizers; kcov needs tools/build-kcov-kernel.
subdir('catalog')
subdir('prog')
subdir('layout')
subdir('host')
subdir('focus')
subdir('watch')
subdir('commands')
subdir('gate')
