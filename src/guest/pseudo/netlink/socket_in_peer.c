#include "guest/pseudo/netlink/net_peer.h"

#include <sched.h>

/* Takes (peer, domain, type, protocol), and makes that socket in the namespace @peer. */
long socket_in_peer(const long *args)
{
	int own = net_peer_open_own();

	if (own < 0)
		return -1;
	if (setns(args[0], CLONE_NEWNET)) {
		int error = errno;

		close(own);
		errno = error;
		return -1;
	}
	long fd = syscall(SYS_socket, args[1], args[2], args[3]);
	net_peer_leave(own);
	return fd;
}
