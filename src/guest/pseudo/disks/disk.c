#include "guest/pseudo/disks/disk.h"

#include "guest/pseudo/at_end.h"
#include "guest/pseudo/disks/loop_device.h"
#include "guest/pseudo/pseudo.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's header for these clashes with that of many a C library. */
#define DISK_SET_FLAG 0L
#define DISK_SET_STRING 1L
#define DISK_CREATE 6L
#define DISK_ATTRIBUTE_NODEV 0x4L
#define DISK_ATTRIBUTE_NOATIME 0x10L
#define DISK_ATTRIBUTE_STRICTATIME 0x20L

struct disk disk_state;
static char disk_home[256]; /* the working folder before the first mount */

int disk_keep(int fd, int to)
{
	int copy = fd < 0 ? -1 : fcntl(fd, F_DUPFD, to);

	if (fd >= 0)
		close(fd);
	if (copy > to) {
		close(copy);
		errno = EMFILE;
	}
	return copy == to ? 0 : -1;
}

int disk_insert(int file)
{
	if (file < 0)
		return -1;
	close(DISK_DEVICE_FD);
	close(DISK_FILE_FD);
	int result = disk_keep(file, DISK_FILE_FD)
			     ?: disk_keep(loop_attach(DISK_FILE_FD, 0), DISK_DEVICE_FD);
	if (pseudo_drop_coverage)
		pseudo_drop_coverage();
	return result;
}

static int disk_set(int context, const char *key, const char *value)
{
	return syscall(SYS_fsconfig, context, value ? DISK_SET_STRING : DISK_SET_FLAG, key, value,
		       0L);
}

int disk_configure(int context, const struct disk_settings *settings)
{
	const unsigned long flags = settings->flags;
	char list[sizeof(settings->options) + 64], *rest = list;

	snprintf(list, sizeof(list), "%s%s%s%s%s", flags & MS_RDONLY ? "ro," : "rw,",
		 flags & MS_SYNCHRONOUS ? "sync," : "", flags & MS_DIRSYNC ? "dirsync," : "",
		 flags & MS_LAZYTIME ? "lazytime," : "", settings->options);
	for (char *value; (value = strsep(&rest, ","));) {
		/* A panic that was asked for is no bug. */
		if (!*value || strstr(value, "panic"))
			continue;
		const char *key = strsep(&value, "=");
		if (disk_set(context, key, value))
			return -1;
	}
	return 0;
}

/* Returns a mount, or -1. */
static int disk_create(void)
{
	const unsigned long flags = disk_state.settings.flags;
	const char *type = disk_state.type;
	int context = syscall(SYS_fsopen, type, 0L), mount = -1;

	if (context < 0)
		return -1;
	/* A damaged superblock may ask for a panic, and all copies of an image have one UUID. */
	if (!strncmp(type, "ext", 3))
		disk_set(context, "errors", "continue");
	if (!strcmp(type, "xfs"))
		disk_set(context, "nouuid", NULL);
	if (!disk_set(context, "source", DISK_DEVICE_PATH) &&
	    !disk_configure(context, &disk_state.settings) &&
	    !syscall(SYS_fsconfig, context, DISK_CREATE, NULL, NULL, 0L))
		mount = syscall(SYS_fsmount, context, 0L,
				DISK_ATTRIBUTE_NODEV | (flags & MS_NOSUID) |
					(flags & MS_NOATIME       ? DISK_ATTRIBUTE_NOATIME
					 : flags & MS_STRICTATIME ? DISK_ATTRIBUTE_STRICTATIME
								  : 0));
	close(context);
	return mount;
}

/* A frozen file system would outlast its last mount, and keep its device and memory. */
static void disk_end(void)
{
	int root = open(".", O_RDONLY | O_DIRECTORY);

	ioctl(root, _IOWR('X', 120, int) /* FITHAW */, 0);
	close(root);
	disk_leave();
	disk_home[0] = disk_state.type[0] = '\0';
}

int disk_mount(void)
{
	if (!disk_home[0] && !getcwd(disk_home, sizeof(disk_home)))
		strcpy(disk_home, "/");
	pseudo_at_end(disk_end);

	int mount = disk_create();
	/* As mount(8) does, for a medium that cannot be written. */
	if (mount < 0 && errno == EACCES && !(disk_state.settings.flags & MS_RDONLY)) {
		disk_state.settings.flags |= MS_RDONLY;
		mount = disk_create();
	}
	return disk_keep(mount, DISK_MOUNT_FD) ?: fchdir(DISK_MOUNT_FD);
}

void disk_leave(void)
{
	if (disk_home[0] && !chdir(disk_home))
		close(DISK_MOUNT_FD);
}
