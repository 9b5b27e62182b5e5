page_assets = custom_target('page-assets', output: 'embedded.c', depfile: 'embedded.d',
  command: [embed, 'page_assets', '@OUTPUT@', '@DEPFILE@',
    meson.current_source_dir() / 'html/assets'])

report_needs = [jansson, kernel, libmicrohttpd, repro, store]
report = declare_dependency(dependencies: report_needs,
  link_with: static_library('report', page_assets,
    'coverage/binary.c', 'coverage/linemap.c', 'coverage/patch.c', 'coverage/reach.c',
    'coverage/source.c',
    'dashboard/dashboard.c', 'dashboard/endpoint.c',
    'formats/functions.c', 'formats/github.c', 'formats/html.c', 'formats/json.c', 'formats/lcov.c',
    'formats/pcs.c', 'formats/text.c',
    'html/chart.c', 'html/drawing.c', 'html/graph.c', 'html/overview.c', 'html/page.c',
    'html/tables.c', 'html/watches.c',
    'mail/mail.c', 'mail/stack.c',
    'text/crashes.c', 'text/figures.c', 'text/modules.c', 'text/patch.c', 'text/status.c',
    'text/steering.c',
    dependencies: report_needs))
