pseudo_sources += files('syz_btf_id_by_name.c')
