/* The sound disk images that are built in. Each is unpacked when it is first asked for, and stays.
 */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct image {
	const char *name; /* starts with its file system and a dash */
	const uint8_t *bytes;
	size_t size;
	GArray *sectors;  /* as pack_list_sectors() gives them */
	GByteArray *pack; /* as pack_image() gives it */
};

/* NULL if there is none of that name. */
const struct image *image_find(const char *name);

/* A little-endian or big-endian number of @width bytes. What is outside the image reads as 0. */
uint64_t image_number(const struct image *image, uint64_t offset, unsigned width);
uint64_t image_big_number(const struct image *image, uint64_t offset, unsigned width);
