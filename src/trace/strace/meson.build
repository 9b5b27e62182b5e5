trace_files += files('address.c', 'calls.c', 'clues.c', 'context.c', 'descriptor_calls.c',
  'descriptors.c', 'event.c', 'follow.c', 'lines.c', 'netlink.c', 'note.c', 'program.c', 'seen.c',
  'strace.c', 'syntax.c', 'table.c', 'tasks.c', 'value.c')
