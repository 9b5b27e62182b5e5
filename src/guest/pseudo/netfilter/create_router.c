#include "guest/pseudo/netfilter/router_links.h"
#include "guest/pseudo/netlink/netlink_request.h"
#include "guest/pseudo/pseudo.h"
#include "guest/runtime/setting.h"

#include <fcntl.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <linux/if_tun.h>
#include <linux/rtnetlink.h>

static const struct router_family {
	unsigned char family, size, prefix;
	unsigned char own[16], neighbour[16];
	const char *forwarding;
} router_families[] = {
	{ AF_INET, 4, 24, { 10, 0, 0, 1 }, { 10, 0, 0, 2 }, "/proc/sys/net/ipv4/ip_forward" },
	{ AF_INET6,
	  16,
	  64,
	  { 0xfd, [15] = 1 },
	  { 0xfd, [15] = 2 },
	  "/proc/sys/net/ipv6/conf/all/forwarding" },
};

/* It stays until the namespace goes, since closing it would otherwise wait for a grace period. */
static int router_open_tap(void)
{
	struct ifreq request = { .ifr_name = "tap0", .ifr_flags = IFF_TAP | IFF_NO_PI };
	int tap = open("/dev/net/tun", O_RDWR | O_NONBLOCK);

	if (tap < 0)
		return -1;
	if (!ioctl(tap, TUNSETIFINDEX, &(int){ ROUTER_INDEX }) &&
	    !ioctl(tap, TUNSETIFF, &request) && !ioctl(tap, TUNSETPERSIST, 1L))
		return tap;
	close(tap);
	return -1;
}

/* Makes the link first if it has a @kind. */
static int router_raise_link(int route, int index, const char *kind, int master, uint32_t mtu)
{
	struct ifinfomsg link = { .ifi_index = index, .ifi_flags = IFF_UP, .ifi_change = IFF_UP };
	struct netlink_request request;

	netlink_start(&request, RTM_NEWLINK, NLM_F_CREATE, &link, sizeof(link));
	netlink_put(&request, IFLA_ADDRESS, ROUTER_LINK_ADDRESS, 6);
	netlink_put_u32(&request, IFLA_MTU, mtu);
	netlink_put_u32(&request, IFLA_MASTER, master);
	if (kind) {
		size_t info = netlink_begin_nest(&request, IFLA_LINKINFO);

		netlink_put(&request, IFLA_INFO_KIND, kind, strlen(kind) + 1);
		netlink_end_nest(&request, info);
	}
	return netlink_send(route, &request);
}

static int router_add_family(int route, int index, const struct router_family *ip)
{
	struct ifaddrmsg address = { ip->family, ip->prefix, IFA_F_NODAD, 0, index };
	struct ndmsg neighbour = { ip->family, .ndm_ifindex = index, .ndm_state = NUD_PERMANENT };
	struct rtmsg way_out = { ip->family, .rtm_table = RT_TABLE_MAIN, .rtm_type = RTN_UNICAST };
	struct netlink_request request;

	write_setting(ip->forwarding, "1");
	netlink_start(&request, RTM_NEWADDR, NLM_F_CREATE, &address, sizeof(address));
	netlink_put(&request, IFA_LOCAL, ip->own, ip->size);
	if (netlink_send(route, &request) < 0)
		return -1;
	netlink_start(&request, RTM_NEWNEIGH, NLM_F_CREATE, &neighbour, sizeof(neighbour));
	netlink_put(&request, NDA_DST, ip->neighbour, ip->size);
	netlink_put(&request, NDA_LLADDR, NEIGHBOUR_LINK_ADDRESS, 6);
	if (netlink_send(route, &request) < 0)
		return -1;
	netlink_start(&request, RTM_NEWROUTE, NLM_F_CREATE, &way_out, sizeof(way_out));
	netlink_put(&request, RTA_GATEWAY, ip->neighbour, ip->size);
	netlink_put_u32(&request, RTA_OIF, index);
	return netlink_send(route, &request);
}

static int router_configure(int route, bool bridged, uint32_t mtu)
{
	const int master = bridged ? BRIDGE_INDEX : 0, routed = bridged ? master : ROUTER_INDEX;

	if (bridged && (router_raise_link(route, master, "bridge", 0, mtu) < 0 ||
			router_raise_link(route, SPARE_LINK_INDEX, "dummy", master, mtu) < 0))
		return -1;
	if (router_raise_link(route, ROUTER_INDEX, NULL, master, mtu) < 0 ||
	    router_add_family(route, routed, &router_families[0]) < 0)
		return -1;
	/* A kernel may lack IPv6. */
	router_add_family(route, routed, &router_families[1]);
	return 0;
}

/*
 * create_router(bridged, mtu) makes the namespace a router with one link, a tap device, and
 * returns that. Every other host is reached through one neighbour on it. If @bridged, the addresses
 * are a bridge's, whose ports are the tap device and a dummy.
 */
long create_router(const long *args)
{
	/* Without an IPv6 address of its own making, a link sends nothing unasked. */
	write_setting("/proc/sys/net/ipv6/conf/default/addr_gen_mode", "1");

	int tap = router_open_tap();
	if (tap < 0)
		return -1;

	int route = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
	int result = router_configure(route, args[0], args[1]), error = errno;

	close(route);
	if (result == 0)
		return tap;
	close(tap);
	errno = error;
	return -1;
}
