#include "guest/pseudo/disks/disk_image.h"
#include "guest/pseudo/disks/loop_device.h"
#include "guest/pseudo/pseudo.h"

#include <linux/loop.h>

/* Takes (size, image). The kernel reads its partition table, and the device lasts the program. */
long syz_read_part_table(const long *args)
{
	loop_allow_large_files();
	int file = disk_image_unpack(args[1]);

	if (file < 0)
		return -1;
	int device = loop_attach(file, LO_FLAGS_PARTSCAN);
	close(file);
	return device < 0 ? -1 : 0;
}
