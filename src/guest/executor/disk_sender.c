#include "guest/executor/disk_sender.h"

#include "guest/executor/results.h"
#include "guest/pseudo/disks/disk_submit.h"
#include "wire/shared.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static _Thread_local struct wire_end *ring;

void disk_sender_start(struct wire_end *results)
{
	ring = results;
}

static void send_piece(const char *type, uint32_t offset, const void *bytes, uint32_t length)
{
	struct wire_disk *piece = results_reserve(ring, WIRE_DISK, sizeof(*piece) + length);

	strncpy(piece->type, type, sizeof(piece->type) - 1);
	piece->offset = offset;
	piece->length = length;
	memcpy(piece->bytes, bytes, length);
	wire_publish(ring);
}

int disk_submit(int file, const char *type)
{
	static const char zeros[WIRE_DISK_PIECE];
	char bytes[WIRE_DISK_PIECE];

	if (!ring) {
		errno = EBUSY;
		return -1;
	}
	send_piece(type, 0, "", 0);
	for (off_t at = 0; (at = lseek(file, at, SEEK_DATA)) >= 0; at += sizeof(bytes)) {
		ssize_t length = pread(file, bytes, sizeof(bytes), at);

		if (length <= 0)
			return -1;
		if (memcmp(bytes, zeros, length) != 0)
			send_piece(type, at, bytes, length);
	}
	send_piece(type, lseek(file, 0, SEEK_END), "", 0);
	return 0;
}
