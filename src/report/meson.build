page_assets = custom_target('page-assets', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'page_assets', '@OUTPUT@', '@DEPFILE@', meson.current_source_dir() / 'html/assets'])

report_needs = [jansson, kernel, libmicrohttpd, store]
report = declare_dependency(dependencies: report_needs,
  link_with: static_library('report', page_assets,
    'text/steering.c', 'coverage/binary.c', 'html/chart.c', 'dashboard/dashboard.c', 'html/drawing.c', 'dashboard/endpoint.c', 'text/figures.c',
    'formats/formats.c', 'html/graph.c', 'formats/lcov.c', 'coverage/linemap.c', 'html/overview.c', 'html/page.c', 'coverage/reach.c', 'coverage/source.c',
    'text/status.c', 'html/tables.c', 'html/watches.c',
    dependencies: report_needs))
