#include "guest/pseudo/netlink/net_peer.h"

#include <fcntl.h>
#include <sched.h>

int net_peer_open_own(void)
{
	return open("/proc/thread-self/ns/net", O_RDONLY);
}

void net_peer_leave(int own)
{
	int error = errno;

	if (setns(own, CLONE_NEWNET))
		_exit(1);
	close(own);
	errno = error;
}
