store_needs = [base, crash, jansson, sqlite]
store = declare_dependency(dependencies: store_needs,
  link_with: static_library('store',
    'calls.c', 'conditions.c', 'database.c', 'sync/exchange.c', 'files.c', 'focus_tally.c',
    'sync/merging.c', 'groups.c', 'modules.c', 'patch.c', 'reading.c', 'recovery.c', 'reproducer.c', 'store.c',
    dependencies: store_needs))
