pseudo_sources += files('access_point.c', 'hwsim_medium.c', 'hwsim_radio.c', 'nl80211_session.c',
  'regulatory_agent.c', 'standard_radios.c', 'wifi_add_interface.c', 'wifi_associate.c',
  'wifi_await.c', 'wifi_debugfs.c', 'syz_80211_inject_frame.c', 'syz_80211_join_ibss.c',
  'wifi_receive.c', 'wifi_receive_beacon.c', 'wifi_set_country.c',
  'wifi_start.c')
