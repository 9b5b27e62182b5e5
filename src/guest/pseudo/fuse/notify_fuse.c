#include "guest/pseudo/fuse/fuse_server.h"
#include "guest/pseudo/pseudo.h"

/*
 * Takes (mount, message, size), and writes the message to /dev/fuse as the server. The program does
 * not get that descriptor, since a request that it read would never be answered.
 */
long notify_fuse(const long *args)
{
	int device = fuse_server_device();

	if (device < 0)
		return -1;
	long written = write(device, (const void *)args[1], args[2]);
	close(device);
	return written;
}
