/*
 * Changes an image's metadata, and mends its checksums. Stored programs hold such changes, so what
 * bytes one stands for must stay as it is.
 */
#pragma once
#include "prog/disks/image.h"

#define DAMAGE_MOST_CHANGES 16

enum change_how {
	CHANGE_IS_BIG_ENDIAN = 1 << 0,
	CHANGE_ADDS = 1 << 1, /* to the number that is there */
};

/* As disk_change in catalog/disks/images.txt. Any values will do, since the two places wrap. */
struct change {
	uint16_t sector; /* among those of metadata */
	uint16_t byte;   /* among those of that sector that are near any but zeros */
	uint16_t width;  /* in bytes: 2 to this power */
	uint16_t how;
	uint64_t value;
};

/* The changed image, packed. */
GByteArray *damage_image(const struct image *image, const struct change *changes, size_t count);
