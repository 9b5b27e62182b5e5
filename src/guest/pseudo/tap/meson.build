pseudo_sources += files('syz_emit_ethernet.c', 'syz_extract_tcp_res.c')
