#include "guest/pseudo/pseudo.h"
#include "guest/pseudo/usb/usb_nodes.h"

#include <fcntl.h>
#include <stdio.h>

/*
 * usb_open(device, pattern, index, flags) opens what the glob matches below the device's folder
 * in sysfs. For a folder that stands for a node in /dev, it opens that node.
 */
long usb_open(const long *args)
{
	char pattern[128], path[512], event[1024] = "";
	const int flags = (int)args[3] & ~O_CREAT;

	if (pseudo_read_string(pattern, sizeof(pattern), args[1]) ||
	    usb_nodes_find(args[0], pattern, args[2], path, sizeof(path)))
		return -1;
	snprintf(event, sizeof(event), "%s/uevent", path);
	int fd = open(event, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return open(path, flags, 0);
	const ssize_t size = read(fd, event, sizeof(event) - 1);
	close(fd);
	event[size < 0 ? 0 : size] = '\0';

	const char *name = strstr(event, "DEVNAME=");
	errno = ENXIO;
	if (!name)
		return -1;
	name += strlen("DEVNAME=");
	snprintf(path, sizeof(path), "/dev/%.*s", (int)strcspn(name, "\n"), name);
	return open(path, flags, 0);
}
