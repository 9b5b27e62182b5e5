store_needs = [base, sqlite]
store = declare_dependency(dependencies: store_needs,
  link_with: static_library('store', 'database.c', 'focus_tally.c', 'reading.c', 'store.c',
    dependencies: store_needs))
