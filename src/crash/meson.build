crash_needs = [kernel, jansson, zlib]
crash = declare_dependency(dependencies: crash_needs,
  link_with: static_library('crash',
    'condense.c', 'symbolise.c',
    'folder/folder.c',
    'parse/frames.c', 'parse/functions.c', 'parse/kinds.c', 'parse/logline.c', 'parse/modules.c',
    'parse/partial.c', 'parse/pattern.c', 'parse/report.c', 'parse/rustname.c', 'parse/scan.c',
    'parse/stack.c',
    'saved/deflate.c', 'saved/journal.c', 'saved/json.c', 'saved/kmsg.c', 'saved/learned.c',
    'saved/mail.c', 'saved/marked.c', 'saved/order.c', 'saved/pstore.c', 'saved/record.c',
    'saved/saved.c', 'saved/terminal.c', 'saved/wrap.c',
    dependencies: crash_needs))
