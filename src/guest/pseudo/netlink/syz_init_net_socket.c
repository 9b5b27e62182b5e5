#include "guest/pseudo/netlink/syz_init_net_socket.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/socket.h>

long syz_init_net_socket(const long *args)
{
	int own = open("/proc/thread-self/ns/net", O_RDONLY);
	int first = open("/proc/1/ns/net", O_RDONLY);
	/* A sandbox may not go there, and gets a socket where it is. */
	bool moved = own >= 0 && !setns(first, CLONE_NEWNET);

	close(first);
	long fd = syscall(SYS_socket, args[0], args[1], args[2]);
	int error = errno;

	/* What the program does next must not change the first namespace. */
	if (moved && setns(own, CLONE_NEWNET))
		_exit(1);
	close(own);
	errno = error;
	return fd;
}
