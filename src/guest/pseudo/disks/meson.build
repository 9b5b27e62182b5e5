# disk_submit.c is only for repro.c. The agent has executor/disk_sender.c in its place.
pseudo_sources += files('attach_spare_disk.c', 'check_disk_data.c', 'disk.c', 'disk_cycle.c',
  'disk_image.c', 'freeze_disk.c', 'fsck_disk.c', 'loop_device.c', 'mount_disk.c',
  'remount_disk.c', 'syz_mount_image.c', 'syz_read_part_table.c')
