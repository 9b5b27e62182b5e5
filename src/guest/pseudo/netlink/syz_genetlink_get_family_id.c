#include "guest/pseudo/netlink/netlink_request.h"
#include "guest/pseudo/netlink/syz_init_net_socket.h"

#include <sys/socket.h>

/*
 * Takes (name, socket), and returns the family's number. That is the same everywhere, so the
 * socket is not used: the first network namespace is asked, because only it sees every family.
 */
long syz_genetlink_get_family_id(const long *args)
{
	char name[32];

	if (pseudo_read_string(name, sizeof(name), args[0]))
		return -1;

	int fd = pseudo_call(syz_init_net_socket, AF_NETLINK, SOCK_RAW, NETLINK_GENERIC);
	if (fd < 0)
		return -1;
	int family = netlink_find_family(fd, name);
	close(fd);
	return family;
}
