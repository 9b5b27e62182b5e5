/* Wraps a transport packet in IP and Ethernet, and writes it to a tap device. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define FLOW_MAX_PAYLOAD 1600

/* What all packets of a flow have in their headers. A program gives it in this layout. */
struct flow_header {
	uint8_t link; /* the last byte of the link address that they go to */
	uint8_t ttl, tos;
	uint8_t fragment;    /* the most bytes of payload in a frame, or 0 */
	uint8_t option_kind; /* for IPv6: which extension header the option is */
	uint8_t has_option;
	uint8_t option[8];
};

struct flow_packet {
	uint8_t version, protocol;
	uint8_t source[16], destination[16];
	size_t size;
	uint8_t payload[FLOW_MAX_PAYLOAD];
};

/* Fills in the checksum of the payload, if its protocol has one. */
void flow_packet_sum(struct flow_packet *packet);

/* Writes a plain IP header for the whole of @packet to @to, and returns its size. */
size_t flow_packet_quote(const struct flow_packet *packet, uint8_t *to);

/* Returns 0; or -1, with errno. */
int flow_packet_write(int tap, const struct flow_packet *packet, const struct flow_header *header);

/*
 * Reads the next frame that holds an IP packet, or the first fragment of one. Only the start of its
 * payload is kept. Returns 0, or -1 if there is none.
 */
int flow_packet_read(int tap, struct flow_packet *packet);
