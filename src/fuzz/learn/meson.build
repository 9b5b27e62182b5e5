learn_needs = [fuzz, libmnl]
learn = declare_dependency(dependencies: learn_needs,
  link_with: static_library('learn',
    'learner.c',
    'model/c_structs.c', 'model/description.c', 'model/model.c', 'model/reading.c',
    'trials/driver_code.c', 'trials/examples.c', 'trials/findings.c', 'trials/programs.c',
    'trials/trials.c',
    'discover/commands.c', 'discover/families.c', 'discover/files.c', 'discover/kinds.c',
    'discover/keywords.c', 'discover/policy.c', 'discover/transfers.c',
    'infer/handles.c', 'infer/pointers.c', 'infer/results.c', 'infer/values.c',
    dependencies: learn_needs))
