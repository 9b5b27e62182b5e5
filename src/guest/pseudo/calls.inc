/*
 * The pseudo-calls. Each is the function of that name in NAME.c, and stands for a system call:
 * --policy judges it as that one, and a kernel that lacks that one cannot run it.
 */
PSEUDO_CALL(syz_open_dev, openat)
PSEUDO_CALL(syz_genetlink_get_family_id, sendto)
PSEUDO_CALL(syz_init_net_socket, socket)

PSEUDO_CALL(mount_disk, mount)
PSEUDO_CALL(remount_disk, mount)
PSEUDO_CALL(freeze_disk, ioctl)
PSEUDO_CALL(attach_spare_disk, ioctl)
PSEUDO_CALL(check_disk_data, mount)
PSEUDO_CALL(fsck_disk, mount)
PSEUDO_CALL(syz_mount_image, mount)
PSEUDO_CALL(syz_read_part_table, ioctl)
