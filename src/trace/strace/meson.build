trace_files += files('calls.c', 'clues.c', 'event.c', 'lines.c', 'seen.c', 'strace.c', 'syntax.c',
  'table.c', 'tasks.c')
