pseudo_sources += files('syz_socket_connect_nvme_tcp.c')
