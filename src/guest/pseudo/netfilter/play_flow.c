#include "guest/pseudo/netfilter/flow_packet.h"
#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

/* In a step's kind. An error goes to the client about its last packet, or to the server. */
#define FLOW_STEP_OF_SERVER 1
#define FLOW_STEP_ERROR 2

#define FLOW_MAX_READS 64 /* after one step; the descriptor need not be a tap device */

/* A program gives these two. Each step is followed by its transport packet. */
struct flow_ends {
	uint8_t version, protocol;
	uint8_t client_port[2], server_port[2];
	uint8_t client[16], server[16];
	struct flow_header header;
};

struct flow_step {
	uint16_t kind, size;
};

/* What the client or the server sends from and to. */
struct flow_side {
	uint8_t source[16], destination[16], ports[4];
	uint32_t next; /* TCP's sequence number */
};

static bool flow_has_ports(int protocol)
{
	return protocol == IPPROTO_TCP || protocol == IPPROTO_UDP || protocol == IPPROTO_UDPLITE ||
	       protocol == IPPROTO_SCTP || protocol == IPPROTO_DCCP;
}

static void flow_aim_back(struct flow_side *side, const uint8_t *source, const uint8_t *destination,
			  const uint8_t *ports)
{
	memcpy(side->source, destination, sizeof(side->source));
	memcpy(side->destination, source, sizeof(side->destination));
	memcpy(side->ports, ports + 2, 2);
	memcpy(side->ports + 2, ports, 2);
}

static void flow_number_segment(struct flow_packet *packet, struct flow_side *side,
				const struct flow_side *peer)
{
	struct tcphdr tcp;

	memcpy(&tcp, packet->payload, sizeof(tcp));
	tcp.seq = htonl(ntohl(tcp.seq) + side->next);
	tcp.ack_seq = tcp.ack ? htonl(ntohl(tcp.ack_seq) + peer->next) : 0;
	memcpy(packet->payload, &tcp, sizeof(tcp));
	side->next += packet->size - tcp.doff * 4 + tcp.syn + tcp.fin;
}

static void flow_fill_in(struct flow_packet *packet, struct flow_side *side,
			 const struct flow_side *peer)
{
	if (flow_has_ports(packet->protocol))
		memcpy(packet->payload, side->ports, sizeof(side->ports));
	if (packet->protocol == IPPROTO_UDP)
		memcpy(packet->payload + 4, &(uint16_t){ htons(packet->size) }, 2);
	if (packet->protocol == IPPROTO_TCP)
		flow_number_segment(packet, side, peer);
}

/* Appends the start of a packet as @side got it, which is the reverse of one that it sends. */
static void flow_make_error(struct flow_packet *packet, const struct flow_side *side)
{
	struct flow_packet got = { packet->version, packet->protocol, .size = 8 };
	struct flow_side back;

	flow_aim_back(&back, side->source, side->destination, side->ports);
	memcpy(got.source, back.source, sizeof(got.source));
	memcpy(got.destination, back.destination, sizeof(got.destination));
	packet->protocol = packet->version == 4 ? IPPROTO_ICMP : IPPROTO_ICMPV6;
	packet->size = 8 + flow_packet_quote(&got, packet->payload + 8);
	memset(packet->payload + packet->size, 0, got.size);
	memcpy(packet->payload + packet->size, back.ports, sizeof(back.ports));
	packet->size += got.size;
}

/* The server answers what reaches it, which NAT may have changed. Returns how many packets came. */
static int flow_listen(int tap, const struct flow_ends *ends, struct flow_side *server)
{
	struct flow_packet got = { 0 };
	int count = 0;

	for (int i = 0; i < FLOW_MAX_READS && flow_packet_read(tap, &got) == 0; i++) {
		if (got.version != ends->version || got.protocol != ends->protocol)
			continue;
		count++;
		if (memcmp(got.destination, ends->client, got.version == 4 ? 4 : 16) != 0 && server)
			flow_aim_back(server, got.source, got.destination, got.payload);
	}
	return count;
}

/*
 * play_flow(tap, ends, steps, size) plays both the client and the server of a flow through the
 * router. It returns how many packets of the flow's protocol came out again.
 */
long play_flow(const long *args)
{
	struct flow_side sides[2] = { { .next = 0x10000 }, { .next = 0x20000 } };
	const int tap = args[0], mode = fcntl(tap, F_GETFL);
	struct flow_ends ends;
	struct flow_step step;
	long count = 0;

	if (mode < 0 || pseudo_read(&ends, args[1], sizeof(ends)))
		return -1;
	if (!(mode & O_NONBLOCK) || (ends.version != 4 && ends.version != 6) ||
	    (unsigned long)args[3] > UINT16_MAX) {
		errno = EINVAL;
		return -1;
	}
	memcpy(sides[0].source, ends.client, sizeof(ends.client));
	memcpy(sides[0].destination, ends.server, sizeof(ends.server));
	memcpy(sides[0].ports, ends.client_port, 2);
	memcpy(sides[0].ports + 2, ends.server_port, 2);
	flow_aim_back(&sides[1], ends.client, ends.server, sides[0].ports);

	for (size_t at = 0; at + sizeof(step) <= (size_t)args[3]; at += sizeof(step) + step.size) {
		struct flow_packet packet = { .version = ends.version, .protocol = ends.protocol };

		if (pseudo_read(&step, args[2] + at, sizeof(step)))
			return -1;
		packet.size = step.size < FLOW_MAX_PAYLOAD ? step.size : FLOW_MAX_PAYLOAD;
		if (pseudo_read(packet.payload, args[2] + at + sizeof(step), packet.size))
			return -1;

		const bool is_error = step.kind & FLOW_STEP_ERROR;
		const bool from_server = !(step.kind & FLOW_STEP_OF_SERVER) == is_error;
		struct flow_side *side = &sides[from_server];

		memcpy(packet.source, side->source, sizeof(packet.source));
		memcpy(packet.destination, side->destination, sizeof(packet.destination));
		if (is_error)
			flow_make_error(&packet, side);
		else
			flow_fill_in(&packet, side, &sides[!from_server]);
		flow_packet_sum(&packet);
		if (flow_packet_write(tap, &packet, &ends.header))
			return -1;
		count += flow_listen(tap, &ends, from_server ? NULL : &sides[1]);
	}
	return count;
}
