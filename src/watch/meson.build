watch_sets = custom_target('watch-sets', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'watch_sets', '@OUTPUT@', '@DEPFILE@', meson.project_source_root() / 'watches'])

watch_needs = [base, kernel, libbpf]
watch = declare_dependency(dependencies: watch_needs,
  link_with: static_library('watch', watch_sets,
    'emit.c', 'field.c', 'function.c', 'request.c', 'resolve.c', 'suggest.c', 'syntax.c', 'watch.c',
    'btf/load.c', 'btf/locate.c', 'btf/member.c', 'btf/naming.c', 'btf/types.c',
    dependencies: watch_needs))
