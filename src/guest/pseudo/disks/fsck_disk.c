#include "guest/pseudo/disks/disk_cycle.h"
#include "guest/pseudo/disks/disk_submit.h"
#include "guest/pseudo/pseudo.h"

#include <fcntl.h>

/* Unmounts the disk, has it checked, and mounts it again. ESTALE if it need not be sound. */
long fsck_disk(const long *args)
{
	struct disk_open_files files;
	int result = -1, error = ESTALE;

	(void)args;
	if (!disk_is_present())
		return -1;
	/* After an error, what could not be written is missing from the disk. */
	int root = openat(DISK_MOUNT_FD, ".", O_RDONLY | O_DIRECTORY);
	disk_state.may_be_unsound |= syncfs(root) != 0;
	close(root);

	if (!disk_unmount(&files))
		error = EBUSY;
	else if (!disk_state.may_be_unsound &&
		 (result = disk_submit(DISK_FILE_FD, disk_state.type)) < 0)
		error = errno;
	disk_mount_again(&files);
	errno = error;
	return result;
}
