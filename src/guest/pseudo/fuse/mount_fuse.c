#include "guest/pseudo/files/stacked_mount.h"
#include "guest/pseudo/fuse/fuse_server.h"
#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <stdio.h>

/*
 * Takes (dir, settings, options). Mounts a FUSE file system whose server shows the folder "served"
 * of dir, and makes it the working folder. Returns its root.
 */
long mount_fuse(const long *args)
{
	struct served_settings settings;
	char more[256], options[384];

	if (pseudo_read(&settings, args[1], sizeof(settings)) ||
	    pseudo_read_string(more, sizeof(more), args[2]))
		return -1;
	int device = open("/dev/fuse", O_RDWR | O_NONBLOCK);
	if (device < 0) {
		errno = errno == ENOENT ? ENOSYS : errno;
		return -1;
	}
	snprintf(options, sizeof(options), "fd=%d,rootmode=40000,user_id=%d,group_id=%d,%s", device,
		 getuid(), getgid(), more);
	int top = stacked_make("fuse", options);
	int folder = top < 0 ? -1 : stacked_open_tree(args[0], "served");
	bool is_served = folder >= 0 && !fuse_server_start(device, folder, &settings);

	/* From here on only the server has the device, so that its end fails every request. */
	close(device);
	if (folder >= 0)
		close(folder);
	if (is_served)
		return stacked_enter(top);
	if (top >= 0)
		close(top);
	return -1;
}
