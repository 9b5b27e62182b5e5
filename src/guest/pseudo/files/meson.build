pseudo_sources += files('mount_overlay.c', 'read_disk_settings.c', 'repeat_names.c',
  'repeat_ranges.c', 'settings_folder.c', 'stacked_mount.c', 'swap_to_file.c',
  'write_disk_setting.c')
