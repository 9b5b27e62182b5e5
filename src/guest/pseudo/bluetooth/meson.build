pseudo_sources += files('packets/bt_packets.c',
  'peer/bt_crypto.c', 'peer/bt_l2cap.c', 'peer/bt_rfcomm.c', 'peer/bt_smp.c',
  'controller/bt_commands.c', 'controller/bt_controller.c', 'controller/bt_links.c',
  'controller/bt_mgmt.c',
  'bluetooth_alter.c', 'bluetooth_controller.c', 'bluetooth_dial.c', 'bluetooth_init_net_socket.c',
  'bluetooth_mgmt.c', 'bluetooth_send.c', 'bluetooth_socket.c', 'bluetooth_tty.c', 'bluetooth_unplug.c',
  'bluetooth_wait.c', 'syz_emit_vhci.c')
