pseudo_sources += files('net_peer.c', 'netlink_request.c', 'emit_sctp.c',
  'syz_genetlink_get_family_id.c', 'syz_init_net_socket.c', 'create_peer.c',
  'socket_in_peer.c', 'relay_frames.c', 'create_netdevsim.c')
