pseudo_sources = files('at_end.c', 'syz_open_dev.c')

subdir('netlink')
subdir('disks')
