/*
 * Packs a disk image as guest/pseudo/disks/disk_image.h describes. That form is short enough for
 * repro.c, and takes a few lines and little of an emulator's time to unpack.
 */
#pragma once
#include <glib.h>
#include <stdint.h>

#define SECTOR_SIZE 512u

/*
 * Adds to @sectors, of uint32_t, the offset of each sector that is not all zeros. @bytes are a
 * piece of an image that starts at @offset. Give the pieces in order.
 */
void pack_list_sectors(GArray *sectors, const uint8_t *bytes, size_t size, uint32_t offset);

/* NULL if the @sectors are more than a guest has room for. @size is a multiple of a sector. */
GByteArray *pack_image(const uint8_t *bytes, size_t size, const GArray *sectors);

/* The same for an image that zlib has compressed. NULL also if that is damaged, or too large. */
GByteArray *pack_compressed_image(const uint8_t *bytes, size_t size);

/* Changes two bytes of the image, at an even @offset. */
void pack_patch(GByteArray *pack, uint32_t offset, uint16_t word);
