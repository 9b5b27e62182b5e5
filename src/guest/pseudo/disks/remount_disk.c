#include "guest/pseudo/disks/disk_copy.h"
#include "guest/pseudo/disks/disk_cycle.h"
#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <sys/mman.h>

#define REMOUNT_AFTER_POWER_CUT 1
#define REMOUNT_IN_PLACE 2

/* A memory file with all that has reached the device so far; or -1. */
static int remount_copy_disk(void)
{
	int copy = memfd_create("disk", 0);

	if (copy < 0 || !disk_copy(copy, DISK_FILE_FD))
		return copy;
	close(copy);
	return -1;
}

static int remount_in_place(const struct disk_settings *settings)
{
	int context = syscall(SYS_fspick, DISK_MOUNT_FD, "", 8L /* FSPICK_EMPTY_PATH */);

	if (context < 0)
		return -1;
	int result =
		disk_configure(context, settings)
			?: syscall(SYS_fsconfig, context, 7L /* reconfigure */, NULL, NULL, 0L);
	close(context);
	return result;
}

static int remount_anew(const struct disk_settings *settings, bool cuts_power)
{
	const struct disk_settings old = disk_state.settings;
	struct disk_open_files files;
	int copy = cuts_power ? remount_copy_disk() : 0;

	if (copy < 0)
		return -1;
	disk_unmount(&files);
	disk_state.may_be_unsound |= cuts_power;
	if (cuts_power && disk_insert(copy))
		return -1;
	disk_state.settings = *settings;
	if (!disk_mount_again(&files))
		return 0;
	/* The rest of the program should still have its disk. */
	int error = errno;
	disk_state.settings = old;
	disk_mount_again(&files);
	errno = error;
	return -1;
}

/* Takes (how, flags, options), where NULL keeps the options. Returns the root folder. */
long remount_disk(const long *args)
{
	struct disk_settings settings = disk_state.settings;

	settings.flags = args[1];
	if (!disk_is_present() ||
	    (args[2] && pseudo_read_string(settings.options, sizeof(settings.options), args[2])))
		return -1;
	if (args[0] == REMOUNT_IN_PLACE
		    ? remount_in_place(&settings)
		    : remount_anew(&settings, args[0] == REMOUNT_AFTER_POWER_CUT))
		return -1;
	return openat(DISK_MOUNT_FD, ".", O_RDONLY | O_DIRECTORY);
}
