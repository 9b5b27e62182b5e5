gate_files += files('judgement.c', 'netlink.c', 'objects.c', 'opened.c', 'processes.c', 'scratch.c',
  'sockets.c')
