pseudo_sources += files('netlink_request.c', 'syz_genetlink_get_family_id.c',
  'syz_init_net_socket.c')
