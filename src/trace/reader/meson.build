trace_files += files('caller.c', 'descriptor.c', 'net_tables.c', 'operands.c', 'peek.c', 'reader.c',
  'socket_info.c', 'unix_diag.c')
