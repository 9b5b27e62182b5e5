#include "guest/pseudo/netfilter/held_packets.h"

#include "guest/pseudo/netfilter/router_links.h"
#include "guest/pseudo/netlink/netlink_request.h"

#include <linux/pkt_sched.h>
#include <linux/rtnetlink.h>
#include <sys/socket.h>
#include <unistd.h>

void held_packets_drop(void)
{
	static const int links[] = { LOOPBACK_INDEX, SPARE_LINK_INDEX };
	int route = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
	struct netlink_request request;

	for (size_t i = 0; i < sizeof(links) / sizeof(*links); i++) {
		struct tcmsg root = { .tcm_ifindex = links[i], .tcm_parent = TC_H_ROOT };

		netlink_start(&request, RTM_DELQDISC, 0, &root, sizeof(root));
		netlink_send(route, &request);
	}
	close(route);
}
