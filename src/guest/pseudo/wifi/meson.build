pseudo_sources += files('access_point.c', 'hwsim_medium.c', 'hwsim_radio.c', 'nl80211_session.c',
  'regulatory_agent.c', 'standard_radios.c', 'syz_80211_add_interface.c', 'syz_80211_associate.c',
  'syz_80211_await.c', 'syz_80211_debugfs.c', 'syz_80211_inject_frame.c', 'syz_80211_join_ibss.c',
  'syz_80211_receive.c', 'syz_80211_receive_beacon.c', 'syz_80211_set_country.c',
  'syz_80211_start.c')
