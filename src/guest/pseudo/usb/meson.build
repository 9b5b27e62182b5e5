pseudo_sources += files('device/usb_answers.c', 'device/usb_player.c', 'device/usb_port.c',
  'device/usb_storage.c', 'device/usb_transfers.c', 'usb_attach.c', 'syz_usb_connect.c',
  'syz_usb_connect_ath9k.c', 'syz_usb_control_io.c', 'syz_usb_disconnect.c', 'usb_ep_fail.c',
  'syz_usb_ep_read.c', 'syz_usb_ep_write.c', 'usb_link.c', 'usb_open.c',
  'syz_usbip_server_init.c', 'usb_device.c', 'usb_nodes.c')
