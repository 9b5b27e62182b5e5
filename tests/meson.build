# Each test program is in one of three suites:
#   host       needs no QEMU, and runs under both compilers
#   guest      boots the default kernel
#   long       only `make test-long` runs it
# It may be in these too, for tools/run-tests:
#   sanitized  runs under the sanitizers, and in `make test` only under them
#   waiting    mostly sleeps, so it runs beside the others and takes no processor's turn
foreach folder : ['wire', 'kernel', 'catalog', 'prog', 'focus', 'watch', 'crash', 'vm',
  'repro', 'store', 'report', 'fuzz', 'commands', 'gate', 'tools']
  subdir(folder)
endforeach
