report_needs = [jansson, store]
report = declare_dependency(dependencies: report_needs,
  link_with: static_library('report', 'figures.c', 'formats.c', 'status.c',
    dependencies: report_needs))
