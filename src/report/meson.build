page_assets = custom_target('page-assets', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'page_assets', '@OUTPUT@', '@DEPFILE@', meson.current_source_dir() / 'assets'])

report_needs = [jansson, kernel, libmicrohttpd, store]
report = declare_dependency(dependencies: report_needs,
  link_with: static_library('report', page_assets,
    'aim.c', 'binary.c', 'chart.c', 'dashboard.c', 'drawing.c', 'endpoint.c', 'figures.c',
    'formats.c', 'graph.c', 'lcov.c', 'linemap.c', 'overview.c', 'page.c', 'reach.c', 'source.c',
    'status.c', 'tables.c', 'watches.c',
    dependencies: report_needs))
