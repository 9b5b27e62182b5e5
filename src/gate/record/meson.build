gate_files += files('diff.c', 'edit.c', 'fit.c', 'merge.c', 'names.c', 'needs.c', 'record.c',
  'revision.c')
