trace_files += files('calls.c', 'clues.c', 'event.c', 'follow.c', 'lines.c', 'parse/address.c',
  'parse/annotation.c', 'parse/netlink.c', 'parse/syntax.c', 'parse/value.c', 'seen.c', 'strace.c',
  'table.c', 'tasks/context.c', 'tasks/descriptor_calls.c', 'tasks/descriptors.c', 'tasks/tasks.c')
