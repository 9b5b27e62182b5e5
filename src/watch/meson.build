watch_needs = [base, kernel, libbpf]
watch = declare_dependency(dependencies: watch_needs,
  link_with: static_library('watch',
    'watch.c',
    dependencies: watch_needs))
