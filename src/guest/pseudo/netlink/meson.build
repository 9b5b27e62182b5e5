pseudo_sources += files('net_peer.c', 'netlink_request.c', 'syz_emit_sctp.c',
  'syz_genetlink_get_family_id.c', 'syz_init_net_socket.c', 'syz_net_peer.c',
  'syz_net_peer_socket.c', 'syz_net_relay.c', 'syz_netdevsim.c')
