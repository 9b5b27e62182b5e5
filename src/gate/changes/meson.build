gate_files += files('changes.c', 'inherited.c', 'judgement.c', 'links.c', 'mounts.c', 'netlink.c',
  'objects.c', 'opened.c', 'owned.c', 'processes.c', 'scratch.c', 'sockets.c', 'writes.c')
