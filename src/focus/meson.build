focus_needs = [base, kernel]
focus = declare_dependency(dependencies: focus_needs,
  link_with: static_library('focus', 'calls.c', 'changes.c', 'code.c', 'files.c', 'fit.c',
    'focus.c', 'names.c', 'patch.c', dependencies: focus_needs))
