#include "guest/pseudo/netlink/net_peer.h"
#include "guest/pseudo/netlink/netlink_request.h"
#include "guest/runtime/setting.h"

#include <fcntl.h>
#include <linux/if_tun.h>
#include <linux/rtnetlink.h>
#include <linux/veth.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#define NET_PEER_LINK "peer0"
#define NET_PEER_INDEX 40

/* A connection whose frames nobody relays would otherwise keep both namespaces for minutes. */
static void net_peer_shorten_retries(void)
{
	static const char *const settings[][2] = {
		{ "/proc/sys/net/ipv4/tcp_orphan_retries", "1" },
		{ "/proc/sys/net/ipv4/tcp_max_tw_buckets", "0" },
		{ "/proc/sys/net/mptcp/close_timeout", "0" },
		{ "/proc/sys/net/sctp/rto_min", "100" },
		{ "/proc/sys/net/sctp/rto_initial", "200" },
		{ "/proc/sys/net/sctp/rto_max", "200" },
	};

	for (size_t i = 0; i < sizeof(settings) / sizeof(*settings); i++)
		write_setting(settings[i][0], settings[i][1]);
}

/* Its frames have a virtio header, so that they need no checksums. */
static int net_peer_add_tap(void)
{
	struct ifreq request = { .ifr_name = NET_PEER_LINK,
				 .ifr_flags = IFF_TAP | IFF_NO_PI | IFF_VNET_HDR };
	int fd = open("/dev/net/tun", O_RDWR | O_NONBLOCK), index = NET_PEER_INDEX;

	if (fd < 0)
		return -1;
	if (ioctl(fd, TUNSETIFINDEX, &index) || ioctl(fd, TUNSETIFF, &request) ||
	    ioctl(fd, TUNSETOFFLOAD, (long)TUN_F_CSUM)) {
		close(fd);
		return -1;
	}
	net_peer_shorten_retries();
	return fd;
}

static int net_peer_add_veth(int route, int peer)
{
	const struct ifinfomsg link = { .ifi_index = NET_PEER_INDEX };
	struct netlink_request request;

	netlink_start(&request, RTM_NEWLINK, NLM_F_CREATE | NLM_F_EXCL, &link, sizeof(link));
	netlink_put(&request, IFLA_IFNAME, NET_PEER_LINK, sizeof(NET_PEER_LINK));
	size_t info = netlink_begin_nest(&request, IFLA_LINKINFO);
	netlink_put(&request, IFLA_INFO_KIND, "veth", sizeof("veth"));
	size_t data = netlink_begin_nest(&request, IFLA_INFO_DATA);
	size_t far_end = request.header.nlmsg_len;
	netlink_put(&request, VETH_INFO_PEER, &link, sizeof(link));
	netlink_put(&request, IFLA_IFNAME, NET_PEER_LINK, sizeof(NET_PEER_LINK));
	netlink_put_u32(&request, IFLA_NET_NS_FD, peer);
	netlink_end_nest(&request, far_end);
	netlink_end_nest(&request, data);
	netlink_end_nest(&request, info);
	return netlink_send(route, &request);
}

static int net_peer_raise(int route, int index, int host)
{
	const struct ifinfomsg link = { .ifi_index = index,
					.ifi_flags = IFF_UP,
					.ifi_change = IFF_UP };
	struct netlink_request request;
	char address[6];

	netlink_start(&request, RTM_SETLINK, 0, &link, sizeof(link));
	if (host)
		netlink_put(&request, IFLA_ADDRESS, memset(address, 2 * host, sizeof(address)),
			    sizeof(address));
	return netlink_send(route, &request);
}

static int net_peer_add_address(int route, int family, int bits, const void *address, size_t size)
{
	const struct ifaddrmsg header = { .ifa_family = family,
					  .ifa_prefixlen = bits,
					  .ifa_flags = IFA_F_NODAD,
					  .ifa_index = NET_PEER_INDEX };
	struct netlink_request request;

	netlink_start(&request, RTM_NEWADDR, NLM_F_CREATE, &header, sizeof(header));
	netlink_put(&request, IFA_LOCAL, address, size);
	return netlink_send(route, &request);
}

/* The kernel would otherwise notice the link's carrier a moment later, and drop packets until then.
 */
static int net_peer_settle(int route)
{
	const struct ifinfomsg link = { .ifi_index = NET_PEER_INDEX };
	struct netlink_request request;

	netlink_start(&request, RTM_GETLINK, 0, &link, sizeof(link));
	return netlink_send(route, &request);
}

/* A kernel may lack IPv6. */
static int net_peer_configure(int route, int host)
{
	const uint8_t ip4[4] = { 10, 0, 0, host }, ip6[16] = { 0xfd, [15] = host };

	if (net_peer_raise(route, 1, 0) || net_peer_raise(route, NET_PEER_INDEX, host))
		return -1;
	net_peer_add_address(route, AF_INET6, 64, ip6, sizeof(ip6));
	return net_peer_add_address(route, AF_INET, 24, ip4, sizeof(ip4));
}

/*
 * Takes (taps), and returns a new network namespace. There the link peer0 has 10.0.0.2 and fd00::2,
 * and here it has the addresses that end in 1. The two are a veth pair if @taps is NULL. Otherwise
 * they are taps for relay_frames, and @taps gets their descriptors.
 */
long create_peer(const long *args)
{
	int own = net_peer_open_own(), routes[2], taps[2] = { -1, -1 };

	if (own < 0)
		return -1;
	if (unshare(CLONE_NEWNET)) {
		close(own);
		return -1;
	}
	int peer = net_peer_open_own();
	for (int side = 1; side >= 0; side--) {
		routes[side] = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
		if (args[0])
			taps[side] = net_peer_add_tap();
		if (side)
			net_peer_leave(own);
	}

	bool failed =
		peer < 0 ||
		(args[0] ? taps[0] < 0 || taps[1] < 0 || pseudo_write(args[0], taps, sizeof(taps))
			 : net_peer_add_veth(routes[0], peer)) ||
		net_peer_configure(routes[1], 2) || net_peer_configure(routes[0], 1) ||
		net_peer_settle(routes[0]) || net_peer_settle(routes[1]);
	int error = errno;

	for (int side = 0; side < 2; side++) {
		close(routes[side]);
		if (failed)
			close(taps[side]);
	}
	if (!failed)
		return peer;
	close(peer);
	errno = error;
	return -1;
}
