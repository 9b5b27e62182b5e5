/* Where a sound image has its checksums, so that they can be mended after a change. */
#pragma once
#include "prog/disks/image.h"

enum checksum_method {
	CHECKSUM_CRC32C,
	CHECKSUM_CRC32,
	CHECKSUM_CRC_ITU,
	CHECKSUM_BYTE_SUM,
	CHECKSUM_EXFAT, /* fills a sector */
};

/* It is little-endian, and counts as zeros where it is inside what it covers. */
struct checksum {
	uint32_t start, size; /* of what it covers */
	uint32_t at, width;
	uint32_t upper_at; /* of two more bytes, if they are apart; or 0 */
	enum checksum_method method;
};

/* Of struct checksum. One that covers another comes after it. */
GArray *checksums_list(const struct image *image);
