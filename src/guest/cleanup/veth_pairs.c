#include "guest/cleanup/veth_pairs.h"

#include "base/autoclose.h"
#include "guest/pseudo/netlink/netlink_request.h"

#include <linux/rtnetlink.h>
#include <net/if.h>
#include <sys/socket.h>

#define FAR_END_GROUP 1 /* veth_group in catalog/netlink/netdevice.txt */

void veth_pairs_take_down(void)
{
	autoclose int fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
	const struct ifinfomsg down = { .ifi_change = IFF_UP };
	struct netlink_request request;

	netlink_start(&request, RTM_NEWLINK, 0, &down, sizeof(down));
	netlink_put_u32(&request, IFLA_GROUP, FAR_END_GROUP);
	netlink_send(fd, &request);
}
