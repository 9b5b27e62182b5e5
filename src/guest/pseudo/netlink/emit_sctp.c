#include "guest/pseudo/pseudo.h"

#include <netinet/in.h>
#include <sys/socket.h>

#define EMIT_SCTP_HEADER 12
#define EMIT_SCTP_CHECKSUM_AT 8

/* Takes (raw socket, packet, size). Fills in the packet's CRC32c, and sends it to 127.0.0.1. */
long emit_sctp(const long *args)
{
	const struct sockaddr_in to = { .sin_family = AF_INET,
					.sin_addr = { htonl(INADDR_LOOPBACK) } };
	const size_t size = args[2];
	uint8_t packet[2048];
	uint32_t crc = ~0u;

	if (size < EMIT_SCTP_HEADER || size > sizeof(packet)) {
		errno = EMSGSIZE;
		return -1;
	}
	if (pseudo_read(packet, args[1], size))
		return -1;
	memset(packet + EMIT_SCTP_CHECKSUM_AT, 0, sizeof(crc));
	for (size_t i = 0; i < size; i++) {
		crc ^= packet[i];
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0x82f63b78 : 0);
	}
	crc = ~crc;
	memcpy(packet + EMIT_SCTP_CHECKSUM_AT, &crc, sizeof(crc));
	return sendto(args[0], packet, size, 0, (const struct sockaddr *)&to, sizeof(to));
}
