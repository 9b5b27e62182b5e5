watch_sets = custom_target('watch-sets', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'watch_sets', '@OUTPUT@', '@DEPFILE@', meson.project_source_root() / 'watches'])

watch_needs = [base, kernel, libbpf]
watch = declare_dependency(dependencies: watch_needs,
  link_with: static_library('watch', watch_sets,
    'btf/load.c', 'emit.c', 'field.c', 'function.c', 'btf/locate.c', 'btf/member.c', 'btf/naming.c',
    'request.c', 'resolve.c', 'suggest.c', 'syntax.c', 'btf/types.c', 'watch.c',
    dependencies: watch_needs))
