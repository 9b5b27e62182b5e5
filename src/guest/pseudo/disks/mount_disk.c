#include "guest/pseudo/disks/disk.h"
#include "guest/pseudo/disks/disk_image.h"
#include "guest/pseudo/disks/loop_device.h"
#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <sys/ioctl.h>

/* Btrfs remembers the devices of an earlier copy of the image, and would prefer those. */
static void forget_btrfs_devices(void)
{
	static const char all[4096];
	int control = open("/dev/btrfs-control", O_RDWR);

	ioctl(control, _IOW(0x94, 5, all) /* BTRFS_IOC_FORGET_DEV */, all);
	close(control);
}

/* Takes (type, image, flags, options). Returns the root folder, which is now the working one. */
long mount_disk(const long *args)
{
	struct disk disk = { .settings.flags = args[2] };

	if (pseudo_read_string(disk.type, sizeof(disk.type), args[0]) ||
	    (args[3] &&
	     pseudo_read_string(disk.settings.options, sizeof(disk.settings.options), args[3])))
		return -1;
	/* Before the work, so that a kernel which lacks either says so cheaply. */
	int context = syscall(SYS_fsopen, disk.type, 0L);
	if (context < 0)
		return -1;
	close(context);
	if (access("/dev/loop-control", F_OK)) {
		errno = ENODEV;
		return -1;
	}
	disk_leave();
	if (!strcmp(disk.type, "btrfs"))
		forget_btrfs_devices();
	loop_allow_large_files();
	if (disk_insert(disk_image_unpack(args[1])))
		return -1;
	disk_state = disk;
	return disk_mount() ?: open(".", O_RDONLY | O_DIRECTORY);
}
