#include "guest/pseudo/disks/disk.h"
#include "guest/pseudo/disks/loop_device.h"
#include "guest/pseudo/pseudo.h"

#include <sys/mman.h>

#define SPARE_DISK_SIZE (256 << 20) /* enough to replace the largest image of btrfs */

/* Takes an index. Returns a blank device, whose path is /proc/self/fd/60 plus that index. */
long attach_spare_disk(const long *args)
{
	const int number = DISK_SPARE_FD + (unsigned long)args[0] % DISK_SPARES;
	int file = memfd_create("spare", 0);

	if (file < 0)
		return -1;
	loop_allow_large_files();
	int result = ftruncate(file, SPARE_DISK_SIZE) ?: disk_keep(loop_attach(file, 0), number);
	close(file);
	/* A part of the file system may now be elsewhere. */
	disk_state.may_be_unsound = true;
	return result ?: number;
}
