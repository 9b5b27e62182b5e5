pseudo_sources += files('damage_fuse.c', 'fuse_answers.c', 'fuse_server.c', 'mount_fuse.c',
  'notify_fuse.c', 'syz_fuse_handle_req.c')
