#include "guest/pseudo/pseudo.h"
#include "guest/pseudo/usb/usb_nodes.h"

#include <arpa/inet.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

static int usb_link_set_up(int fd, struct ifreq *request, short flags)
{
	if (ioctl(fd, SIOCGIFINDEX, request))
		return -1;

	const struct sockaddr_ll address = { .sll_family = AF_PACKET,
					     .sll_protocol = htons(ETH_P_ALL),
					     .sll_ifindex = request->ifr_ifindex };
	request->ifr_flags = flags;
	return ioctl(fd, SIOCSIFFLAGS, request) ||
	       bind(fd, (const struct sockaddr *)&address, sizeof(address));
}

/*
 * usb_link(device, flags, name) sets the flags of the device's network interface, writes its
 * name in IFNAMSIZ bytes, and returns a packet socket on it.
 */
long usb_link(const long *args)
{
	struct ifreq request = { 0 };
	char path[512];

	if (usb_nodes_find(args[0], "*:*/net/*", 0, path, sizeof(path)))
		return -1;
	snprintf(request.ifr_name, IFNAMSIZ, "%.*s", IFNAMSIZ - 1, strrchr(path, '/') + 1);

	int fd = socket(AF_PACKET, SOCK_RAW | SOCK_NONBLOCK, 0);
	if (fd < 0 || (!usb_link_set_up(fd, &request, args[1]) &&
		       !pseudo_write(args[2], request.ifr_name, IFNAMSIZ)))
		return fd;
	close(fd);
	return -1;
}
