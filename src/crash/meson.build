crash_needs = [kernel, jansson, zlib]
crash = declare_dependency(dependencies: crash_needs,
  link_with: static_library('crash', 'parse/draft.c', 'folder/folder.c', 'parse/frames.c', 'parse/functions.c', 'parse/kinds.c',
    'parse/logline.c', 'parse/pattern.c', 'parse/report.c', 'parse/rustname.c', 'parse/stack.c', 'symbolise.c',
    'saved/deflate.c', 'saved/order.c',
    'saved/journal.c', 'saved/json.c', 'saved/kmsg.c', 'saved/learned.c', 'saved/mail.c',
    'saved/marked.c', 'saved/pstore.c', 'saved/record.c', 'saved/saved.c', 'saved/terminal.c',
    'saved/wrap.c', dependencies: crash_needs))
