gate_files += files('idle.c', 'load.c', 'part.c', 'round.c', 'rounds.c', 'server.c', 'session.c',
  'sockets.c', 'threads.c', 'watch.c')
