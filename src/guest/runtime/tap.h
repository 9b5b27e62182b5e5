#include "guest/runtime/setting.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/if_packet.h>
#include <linux/if_tun.h>
#include <linux/virtio_net.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/tcp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * Each worker has a tap device that leads nowhere, on which its programs play the other end of a
 * TCP connection. The agent and repro.c both hold this text, and catalog/net/tap.txt must agree
 * with it. For worker N, counted from 1, the kernel is 198.18.N.1 and fd00::N01, and the peer ends
 * in 2. The first device also has the addresses that syzkaller's descriptions send to.
 */

/* Each worker adds its index. They lie above what a program may open. */
#define TAP_DESCRIPTOR 64
#define TAP_COPIES_DESCRIPTOR 128 /* gets a copy of each frame that the kernel sends */

/* Without ARP, every neighbour has the device's own address. */
#define TAP_LINK_ADDRESS "\x02\x02\x02\x02\x02\x02"

static inline void tap_add_ip4(struct ifreq request, unsigned worker)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(0xc6120101 + (worker << 8)) }, { 0 } };
	int sock = socket(AF_INET, SOCK_DGRAM, 0);

	memcpy(&request.ifr_addr, &address, sizeof(address));
	ioctl(sock, SIOCSIFADDR, &request); /* its class makes it a /24 */
	request.ifr_flags = IFF_UP | IFF_NOARP;
	ioctl(sock, SIOCSIFFLAGS, &request);
	close(sock);
}

static inline void tap_add_ip6(int index, unsigned worker)
{
	struct sockaddr_in6 own = { .sin6_family = AF_INET6,
				    .sin6_addr.s6_addr = { 0xfd, [14] = worker + 1, 1 } };
	struct {
		struct in6_addr address;
		int prefix_length, index;
	} request = { own.sin6_addr, 120, index };
	int sock = socket(AF_INET6, SOCK_DGRAM, 0);

	/* The address is of no use until a kernel thread has seen it. */
	for (int tries = ioctl(sock, SIOCSIFADDR, &request) ? 0 : 1000;
	     tries && bind(sock, (struct sockaddr *)&own, sizeof(own)); tries--)
		usleep(1000);
	close(sock);
}

static inline void tap_add_syzkaller_addresses(int index)
{
	struct ifreq alias = { .ifr_name = "trapline0:1" };
	struct sockaddr_in address = { AF_INET, 0, { htonl(0xac1414aa) }, { 0 } };
	struct {
		struct in6_addr address;
		int prefix_length, index;
	} request = { { .s6_addr = { 0xfe, 0x80, [15] = 0xaa } }, 120, index };
	int sock = socket(AF_INET, SOCK_DGRAM, 0);

	memcpy(&alias.ifr_addr, &address, sizeof(address));
	ioctl(sock, SIOCSIFADDR, &alias);
	close(sock);
	write_setting("/proc/sys/net/ipv6/conf/trapline0/router_solicitations", "0");
	sock = socket(AF_INET6, SOCK_DGRAM, 0);
	ioctl(sock, SIOCSIFADDR, &request);
	close(sock);
}

static inline void tap_listen_in(int index, unsigned worker)
{
	struct sock_filter to_peer[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SKF_AD_OFF + SKF_AD_PKTTYPE),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PACKET_OUTGOING, 0, 3),
		BPF_STMT(BPF_LD | BPF_B | BPF_ABS, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, TAP_LINK_ADDRESS[0], 0, 1),
		BPF_STMT(BPF_RET | BPF_K, ETH_FRAME_LEN),
		BPF_STMT(BPF_RET | BPF_K, 0),
	};
	struct sock_fprog filter = { sizeof(to_peer) / sizeof(*to_peer), to_peer };
	struct sockaddr_ll device = { .sll_family = AF_PACKET,
				      .sll_protocol = htons(ETH_P_ALL),
				      .sll_ifindex = index };
	int sock = socket(AF_PACKET, SOCK_RAW | SOCK_NONBLOCK, 0);

	setsockopt(sock, SOL_SOCKET, SO_RCVBUFFORCE, &(int){ 1 << 20 }, sizeof(int));
	setsockopt(sock, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof(filter));
	if (sock >= 0 && !bind(sock, (struct sockaddr *)&device, sizeof(device)))
		dup2(sock, TAP_COPIES_DESCRIPTOR + worker);
	close(sock);
}

/* Does nothing if the kernel has no tun driver. It must come before the limit on descriptors. */
__attribute__((unused)) static inline void tap_create(unsigned worker)
{
	struct ifreq request = { .ifr_flags = IFF_TAP | IFF_NO_PI | IFF_VNET_HDR };
	struct {
		unsigned short flags, count;
		char address[ETH_ALEN + 1];
	} only_to_peer = { 0, 1, TAP_LINK_ADDRESS };
	int tap = open("/dev/net/tun", O_RDWR | O_NONBLOCK);
	char path[80];

	snprintf(request.ifr_name, IFNAMSIZ, "trapline%u", worker % 100);
	if (tap >= 0 && !ioctl(tap, TUNSETIFF, &request)) {
		request.ifr_hwaddr = (struct sockaddr){ ARPHRD_ETHER, TAP_LINK_ADDRESS };
		ioctl(tap, SIOCSIFHWADDR, &request);
		ioctl(tap, TUNSETTXFILTER, &only_to_peer);
		/* With no link-local address, it does not keep asking for a router. */
		snprintf(path, sizeof(path), "/proc/sys/net/ipv6/conf/%s/addr_gen_mode",
			 request.ifr_name);
		write_setting(path, "1");
		/* A path MTU from an ICMP error would outlast its program by ten minutes. */
		write_setting("/proc/sys/net/ipv4/route/mtu_expires", "0");
		write_setting("/proc/sys/net/ipv6/route/mtu_expires", "0");

		int index = if_nametoindex(request.ifr_name);
		tap_add_ip4(request, worker);
		if (!worker)
			tap_add_syzkaller_addresses(index);
		tap_add_ip6(index, worker);
		tap_listen_in(index, worker);
		dup2(tap, TAP_DESCRIPTOR + worker);
	}
	close(tap);
}

/* Closes what a program has opened. */
__attribute__((unused)) static inline void tap_close_others(void)
{
	if (syscall(436 /* close_range, since Linux 5.9 */, 3L, TAP_DESCRIPTOR - 1L, 0L))
		for (int fd = 3; fd < TAP_DESCRIPTOR; fd++)
			close(fd);
}

/* Each of these writes the header of a reply to @sent, and returns where TCP starts in @sent. */
static inline size_t tap_reverse_ip4(const unsigned char *sent, unsigned char *reply)
{
	struct iphdr old;
	unsigned short words[sizeof(old) / 2];
	unsigned sum = 0;

	memcpy(&old, sent, sizeof(old));
	struct iphdr header = { .ihl = sizeof(header) / 4,
				.version = 4,
				.tot_len = htons(sizeof(header) + sizeof(struct tcphdr)),
				.ttl = MAXTTL,
				.protocol = IPPROTO_TCP,
				.saddr = old.daddr,
				.daddr = old.saddr };
	memcpy(words, &header, sizeof(header));
	for (size_t i = 0; i < sizeof(words) / sizeof(*words); i++)
		sum += words[i];
	header.check = ~(sum % 0xffff);
	memcpy(reply, &header, sizeof(header));
	return old.protocol == IPPROTO_TCP ? old.ihl * 4 : ETH_FRAME_LEN;
}

static inline size_t tap_reverse_ip6(const unsigned char *sent, unsigned char *reply)
{
	struct ip6_hdr old;
	size_t at = sizeof(old);

	memcpy(&old, sent, sizeof(old));
	struct ip6_hdr header = { { { htonl(6 << 28), htons(sizeof(struct tcphdr)), IPPROTO_TCP,
				      MAXTTL } },
				  old.ip6_dst,
				  old.ip6_src };
	memcpy(reply, &header, sizeof(header));
	for (int next = old.ip6_nxt; next != IPPROTO_TCP && at + 2 < ETH_DATA_LEN;
	     at += 8 + 8 * sent[at + 1])
		next = sent[at];
	return at;
}

static inline void tap_answer_with_reset(int tap, const unsigned char *frame, size_t size)
{
	const int is_ip4 = frame[ETH_HLEN] >> 4 == 4;
	const size_t start = ETH_HLEN + (is_ip4 ? sizeof(struct iphdr) : sizeof(struct ip6_hdr));
	/* The kernel does not check a sum that is left for it to fill in. */
	const struct virtio_net_hdr unsummed = { .flags = VIRTIO_NET_HDR_F_NEEDS_CSUM,
						 .csum_start = start,
						 .csum_offset = offsetof(struct tcphdr, check) };
	unsigned char bytes[128], *reply = bytes + sizeof(unsummed);
	size_t at = ETH_HLEN + (is_ip4 ? tap_reverse_ip4 : tap_reverse_ip6)(frame + ETH_HLEN,
									    reply + ETH_HLEN);
	struct tcphdr sent;

	if (at + sizeof(sent) > size)
		return;
	memcpy(&sent, frame + at, sizeof(sent));
	struct tcphdr reset = { .source = sent.dest,
				.dest = sent.source,
				.seq = sent.ack_seq,
				.doff = sizeof(reset) / 4,
				.rst = 1 };
	memcpy(bytes, &unsummed, sizeof(unsummed));
	memcpy(reply, frame, ETH_HLEN);
	memcpy(reply + start, &reset, sizeof(reset));
	if (sent.ack && !sent.rst)
		syscall(SYS_write, tap, bytes, sizeof(unsummed) + start + sizeof(reset));
}

/*
 * A closed socket whose peer is silent keeps its port for minutes, and sends into the reads of
 * later programs. So once the sockets are closed, the peer resets all that it has heard from.
 */
__attribute__((unused)) static inline void tap_reset(unsigned worker)
{
	const int tap = TAP_DESCRIPTOR + worker;
	unsigned char frame[ETH_FRAME_LEN];
	ssize_t size;

	/* Programs have had a duplicate, which shares these flags. */
	fcntl(tap, F_SETFL, O_NONBLOCK);
	/* A reset that misses is answered, and so the next one hits. */
	for (int left = 1000; left; left--) {
		size = read(TAP_COPIES_DESCRIPTOR + worker, frame, sizeof(frame));
		if (size <= 0)
			break;
		tap_answer_with_reset(tap, frame, size);
	}
	while (read(tap, frame, sizeof(frame)) > 0)
		continue;
}
