pseudo_sources += files('reload_module.c', 'syz_clone.c', 'syz_clone3.c', 'syz_create_resource.c',
  'syz_memcpy_off.c', 'syz_open_procfs.c', 'syz_open_pts.c', 'syz_pidfd_open.c', 'syz_pkey_set.c')
