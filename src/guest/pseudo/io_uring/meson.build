pseudo_sources += files('syz_io_uring_complete.c', 'syz_io_uring_modify_offsets.c',
  'syz_io_uring_setup.c', 'syz_io_uring_submit.c', 'uring.c')
