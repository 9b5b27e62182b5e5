#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

/* Without udev there is no /dev/char or /dev/block, so sysfs must name the device's node. */
static long open_dev_by_number(const char *kind, uint8_t major, uint8_t minor)
{
	char path[256], event[512] = "";

	snprintf(path, sizeof(path), "/sys/dev/%s/%d:%d/uevent", kind, major, minor);
	int fd = open(path, O_RDONLY);
	if (fd < 0)
		return -1;
	ssize_t size = read(fd, event, sizeof(event) - 1);
	close(fd);
	if (size < 0)
		return -1;

	const char *name = strstr(event, "\nDEVNAME=");
	if (!name) {
		errno = ENOENT;
		return -1;
	}
	name += strlen("\nDEVNAME=");
	snprintf(path, sizeof(path), "/dev/%.*s", (int)strcspn(name, "\n"), name);
	return open(path, O_RDWR);
}

/*
 * Takes (path, id, flags), where each # of the path stands for a digit of the id, the lowest first;
 * or (0xc, major, minor) for a character device, and the same with 0xb for a block device.
 */
long syz_open_dev(const long *args)
{
	unsigned long id = args[1];
	char path[1024];

	if (args[0] == 0xc || args[0] == 0xb)
		return open_dev_by_number(args[0] == 0xc ? "char" : "block", args[1], args[2]);
	if (pseudo_read_string(path, sizeof(path), args[0]))
		return -1;
	for (char *digit = path; (digit = strchr(digit, '#')); id /= 10)
		*digit = '0' + id % 10;
	/* A file in the place of a missing device would outlast the program. */
	return open(path, args[2] & ~O_CREAT, 0);
}
