pseudo_sources += files(
  'flow_packet.c',
  'held_packets.c',
  'create_router.c',
  'loopback_exchange.c',
  'play_flow.c',
  'replace_ebtable.c',
  'send_frames.c',
)
