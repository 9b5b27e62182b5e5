pseudo_sources += files('packets/bt_packets.c',
  'peer/bt_crypto.c', 'peer/bt_l2cap.c', 'peer/bt_rfcomm.c', 'peer/bt_smp.c',
  'controller/bt_commands.c', 'controller/bt_controller.c', 'controller/bt_links.c',
  'controller/bt_mgmt.c',
  'syz_bt_alter.c', 'syz_bt_controller.c', 'syz_bt_dial.c', 'syz_bt_init_net_socket.c',
  'syz_bt_mgmt.c', 'syz_bt_send.c', 'syz_bt_socket.c', 'syz_bt_tty.c', 'syz_bt_unplug.c',
  'syz_bt_wait.c', 'syz_emit_vhci.c')
