pseudo_sources += files(
  'flow_packet.c',
  'held_packets.c',
  'syz_create_router.c',
  'syz_loopback_exchange.c',
  'syz_play_flow.c',
  'syz_replace_ebtable.c',
  'syz_send_frames.c',
)
