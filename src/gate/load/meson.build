gate_files += files('http.c', 'idle.c', 'round.c', 'rounds.c', 'server.c', 'session.c', 'sockets.c',
  'threads.c', 'took_part.c', 'tracing.c')
