#include "guest/pseudo/pseudo.h"
#include "guest/runtime/tap.h"

/* Where TCP starts in a frame, or 0. */
static size_t extract_find_tcp(const unsigned char *frame)
{
	const unsigned char *ip = frame + ETH_HLEN;
	const unsigned type = frame[ETH_HLEN - 2] << 8 | frame[ETH_HLEN - 1];

	if (type == ETH_P_IP && ip[offsetof(struct iphdr, protocol)] == IPPROTO_TCP)
		return ETH_HLEN + (ip[0] & 15) * 4;
	if (type == ETH_P_IPV6 && ip[offsetof(struct ip6_hdr, ip6_nxt)] == IPPROTO_TCP)
		return ETH_HLEN + sizeof(struct ip6_hdr);
	return 0;
}

/*
 * Takes (numbers, a, b). Reads up to the kernel's next TCP segment on the first tap device, and
 * writes its sequence number plus a and its acknowledgement plus b, both big-endian.
 */
long syz_extract_tcp_res(const long *args)
{
	unsigned char bytes[256] = "", *frame = bytes + sizeof(struct virtio_net_hdr);
	struct tcphdr sent;
	size_t start = 0;

	while (!start) {
		if (read(TAP_DESCRIPTOR, bytes, sizeof(bytes)) < 0) {
			errno = errno == EBADF ? ENOSYS : errno;
			return -1;
		}
		start = extract_find_tcp(frame);
	}
	memcpy(&sent, frame + start, sizeof(sent));

	const uint32_t numbers[] = { htonl(ntohl(sent.seq) + args[1]),
				     htonl(ntohl(sent.ack_seq) + args[2]) };
	return pseudo_write(args[0], numbers, sizeof(numbers));
}
