report_needs = [jansson, libmicrohttpd, store]
report = declare_dependency(dependencies: report_needs,
  link_with: static_library('report', 'dashboard.c', 'endpoint.c', 'figures.c', 'formats.c', 'status.c',
    dependencies: report_needs))
