#include "guest/pseudo/netfilter/flow_packet.h"

#include "guest/pseudo/netfilter/router_links.h"

#include <netinet/in.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#define FLOW_LINK_HEADER 14

static uint32_t flow_add_words(uint32_t sum, const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		sum += bytes[i] << (i % 2 ? 0 : 8);
	return sum;
}

static void flow_store_sum(uint8_t *to, uint32_t sum)
{
	while (sum >> 16)
		sum = (sum & 0xffff) + (sum >> 16);
	to[0] = ~sum >> 8;
	to[1] = ~sum;
}

static void flow_store_crc32c(struct flow_packet *packet)
{
	uint32_t crc = ~0u;

	for (size_t i = 0; i < packet->size; i++) {
		crc ^= packet->payload[i];
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0x82f63b78 : 0);
	}
	memcpy(packet->payload + 8, &(uint32_t){ ~crc }, sizeof(crc));
}

void flow_packet_sum(struct flow_packet *packet)
{
	const size_t address_size = packet->version == 4 ? 4 : 16;
	uint32_t own = flow_add_words(0, packet->payload, packet->size);
	uint32_t whole = own + packet->protocol + packet->size;

	whole = flow_add_words(whole, packet->source, address_size);
	whole = flow_add_words(whole, packet->destination, address_size);
	switch (packet->protocol) {
	case IPPROTO_ICMP:
		return flow_store_sum(packet->payload + 2, own);
	case IPPROTO_ICMPV6:
		return flow_store_sum(packet->payload + 2, whole);
	case IPPROTO_UDP:
	case IPPROTO_UDPLITE:
	case IPPROTO_DCCP:
		return flow_store_sum(packet->payload + 6, whole);
	case IPPROTO_TCP:
		return flow_store_sum(packet->payload + 16, whole);
	case IPPROTO_SCTP:
		return flow_store_crc32c(packet);
	default:
		return;
	}
}

/* These two write the headers for @size bytes of the payload from @offset, and return their size.
 */
static size_t flow_wrap4(uint8_t *to, const struct flow_packet *packet,
			 const struct flow_header *header, size_t offset, size_t size)
{
	const size_t length = sizeof(struct iphdr) + (header->has_option ? 8 : 0);
	const bool more = offset + size < packet->size;
	struct iphdr ip = { .ihl = length / 4,
			    .version = 4,
			    .tos = header->tos,
			    .tot_len = htons(length + size),
			    .frag_off = htons(offset / 8 | (more ? IP_MF : 0)),
			    .ttl = header->ttl,
			    .protocol = packet->protocol };

	memcpy(&ip.saddr, packet->source, sizeof(ip.saddr));
	memcpy(&ip.daddr, packet->destination, sizeof(ip.daddr));
	memcpy(to, &ip, sizeof(ip));
	memcpy(to + sizeof(ip), header->option, length - sizeof(ip));
	flow_store_sum(to + offsetof(struct iphdr, check), flow_add_words(0, to, length));
	return length;
}

static size_t flow_wrap6(uint8_t *to, const struct flow_packet *packet,
			 const struct flow_header *header, size_t offset, size_t size)
{
	const bool more = offset + size < packet->size;
	struct ip6_hdr ip = { .ip6_flow = htonl(6 << 28 | header->tos << 20),
			      .ip6_hlim = header->ttl };
	uint8_t *next = &ip.ip6_nxt;
	size_t length = sizeof(ip);

	if (header->has_option) {
		*next = header->option_kind;
		next = memcpy(to + length, header->option, 8);
		length += 8;
	}
	if (size < packet->size) {
		*next = IPPROTO_FRAGMENT;
		next = memcpy(to + length, &(struct ip6_frag){ .ip6f_offlg = htons(offset | more) },
			      8);
		length += 8;
	}
	*next = packet->protocol;
	ip.ip6_plen = htons(length - sizeof(ip) + size);
	memcpy(&ip.ip6_src, packet->source, sizeof(ip.ip6_src));
	memcpy(&ip.ip6_dst, packet->destination, sizeof(ip.ip6_dst));
	memcpy(to, &ip, sizeof(ip));
	return length;
}

size_t flow_packet_quote(const struct flow_packet *packet, uint8_t *to)
{
	const struct flow_header plain = { .ttl = IPDEFTTL };

	return (packet->version == 4 ? flow_wrap4 : flow_wrap6)(to, packet, &plain, 0,
								packet->size);
}

int flow_packet_write(int tap, const struct flow_packet *packet, const struct flow_header *header)
{
	const bool is_ip4 = packet->version == 4;
	const size_t most = header->fragment >= 8 ? header->fragment & ~7 : packet->size;
	uint8_t frame[FLOW_LINK_HEADER + 64 + FLOW_MAX_PAYLOAD];
	size_t offset = 0;

	memcpy(frame, ROUTER_LINK_ADDRESS NEIGHBOUR_LINK_ADDRESS, 12);
	memcpy(frame + 12, &(uint16_t){ htons(is_ip4 ? 0x800 : 0x86dd) }, 2);
	frame[5] = header->link;
	do {
		size_t size = packet->size - offset < most ? packet->size - offset : most;
		size_t start = FLOW_LINK_HEADER +
			       (is_ip4 ? flow_wrap4 : flow_wrap6)(frame + FLOW_LINK_HEADER, packet,
								  header, offset, size);

		memcpy(frame + start, packet->payload + offset, size);
		if (write(tap, frame, start + size) < 0)
			return -1;
		offset += size;
	} while (offset < packet->size);
	return 0;
}

int flow_packet_read(int tap, struct flow_packet *packet)
{
	uint8_t frame[128] = { 0 }, *ip = frame + FLOW_LINK_HEADER;

	while (read(tap, frame, sizeof(frame)) > 0) {
		const bool is_ip4 = ip[0] >> 4 == 4;
		const size_t size = is_ip4 ? 4 : 16;

		if (is_ip4 ? (ip[6] << 8 | ip[7]) & IP_OFFMASK : ip[0] >> 4 != 6)
			continue;
		packet->version = ip[0] >> 4;
		packet->protocol = ip[is_ip4 ? 9 : 6];
		memcpy(packet->source, ip + (is_ip4 ? 12 : 8), size);
		memcpy(packet->destination, ip + (is_ip4 ? 16 : 24), size);
		packet->size = 8;
		memcpy(packet->payload, ip + (is_ip4 ? (ip[0] & 0xf) * 4 : 40), packet->size);
		return 0;
	}
	return -1;
}
