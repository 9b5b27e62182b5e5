#include "guest/pseudo/bluetooth/packets/bt_packets.h"
#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>

/*
 * Takes (RFCOMM socket, flags, channel), makes a terminal device and opens it. It takes over the
 * socket's link with RFCOMM_REUSE_DLC, and else connects to the channel. It goes when it is closed.
 */
long bluetooth_tty(const long *args)
{
	struct {
		int16_t id;
		uint32_t flags;
		uint8_t from[6], to[6], channel;
	} request = { -1,
		      args[1] | 2 /* RFCOMM_RELEASE_ONHUP */,
		      { BT_OWN_ADDRESS },
		      { BT_PEER(BT_CLASSIC_PEER) },
		      args[2] };
	char path[32];

	if ((request.id = ioctl(args[0], _IOW('R', 200, int) /* RFCOMMCREATEDEV */, &request)) < 0)
		return -1;
	snprintf(path, sizeof(path), "/dev/rfcomm%d", request.id);

	int fd = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK), error = errno;

	if (fd < 0)
		ioctl(args[0], _IOW('R', 201, int) /* RFCOMMRELEASEDEV */, &request);
	bt_settle();
	errno = error;
	return fd;
}
