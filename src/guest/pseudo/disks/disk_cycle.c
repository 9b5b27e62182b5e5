#include "guest/pseudo/disks/disk_cycle.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define DISK_LOOP_MAJOR 7

bool disk_is_present(void)
{
	struct stat device;
	bool is_present = disk_state.type[0] && !fstat(DISK_DEVICE_FD, &device) &&
			  S_ISBLK(device.st_mode) && major(device.st_rdev) == DISK_LOOP_MAJOR;

	if (!is_present)
		errno = ENOMEDIUM;
	return is_present;
}

/* Returns -1 for no descriptor, and 0 if a file system that was shut down will not say. */
static long disk_mount_id(int fd)
{
	struct statx status;

	if (!statx(fd, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, 0, &status))
		return status.stx_mnt_id;
	return errno == EBADF ? -1 : 0;
}

bool disk_unmount(struct disk_open_files *files)
{
	const long ours = disk_mount_id(DISK_MOUNT_FD);

	/* One that was shut down refuses this, and will not write what it holds. */
	disk_state.may_be_unsound |= utimensat(DISK_MOUNT_FD, ".", NULL, 0) && errno != EPERM;
	memset(files, 0, sizeof(*files));
	for (int fd = 3; ours >= 0 && fd < DISK_MOUNT_FD; fd++) {
		char link[32], *path = files->by_fd[fd].path;
		const int flags = fcntl(fd, F_GETFL);

		if (flags < 0 || disk_mount_id(fd) != ours)
			continue;
		/* The mount is attached to nothing, so this starts at its root. */
		snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
		*path = readlink(link, path + 1, sizeof(files->by_fd->path) - 2) > 0 ? '.' : '\0';
		files->by_fd[fd].flags = flags;
		close(fd);
	}
	disk_leave();

	int alone = open(DISK_DEVICE_PATH, O_RDONLY | O_EXCL);
	if (alone < 0 && errno == EBUSY &&
	    mmap((void *)DISK_MAPPINGS_ADDRESS, DISK_MAPPINGS_SIZE, PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) != MAP_FAILED)
		alone = open(DISK_DEVICE_PATH, O_RDONLY | O_EXCL);
	if (alone < 0)
		return false;
	/* As the last close would. nilfs2 writes past the device's cache, and reads through it. */
	ioctl(alone, BLKFLSBUF, 0);
	close(alone);
	return true;
}

int disk_mount_again(const struct disk_open_files *files)
{
	if (disk_mount())
		return -1;
	for (int fd = 3; fd < DISK_MOUNT_FD; fd++) {
		const char *path = files->by_fd[fd].path;
		int opened = *path ? open(path, files->by_fd[fd].flags | O_NONBLOCK, 0) : fd;

		if (opened != fd)
			disk_keep(opened, fd);
	}
	return 0;
}
