#include "prog/disks/pack.h"

#include "guest/pseudo/disks/disk_image.h"

#include <stdbool.h>
#include <string.h>
#include <zlib.h>

#define LARGEST_IMAGE (256u << 20)
#define PATCH_ROOM (64u << 10) /* is kept free in the guest's room */
#define LONGEST_GAP 3584       /* of zeros in an extent: a write costs more, but a page much more */
#define PIECE_WORDS 4          /* what a piece costs, so a match must be longer */
#define HASHED_WORDS 4
#define HASH_BITS 14
#define MOST_TRIES 48
#define END_SIZE (2 * sizeof(uint16_t))

struct match {
	size_t length, distance;
	uint16_t step;
};

/* Earlier places with the same hash, as chains of indexes plus 1. */
struct packer {
	const uint16_t *words;
	size_t count;
	uint32_t heads[1 << HASH_BITS], *earlier;
};

void pack_list_sectors(GArray *sectors, const uint8_t *bytes, size_t size, uint32_t offset)
{
	static const uint8_t zeros[SECTOR_SIZE];

	for (size_t at = 0, length; at < size; at += length) {
		uint32_t sector = (offset + at) / SECTOR_SIZE * SECTOR_SIZE;

		length = MIN(size - at, sector + SECTOR_SIZE - (offset + at));
		if (memcmp(bytes + at, zeros, length) != 0 &&
		    (!sectors->len || g_array_index(sectors, uint32_t, sectors->len - 1) != sector))
			g_array_append_val(sectors, sector);
	}
}

static void add_extent(GByteArray *extents, const uint8_t *bytes, uint32_t offset, uint32_t length)
{
	g_byte_array_append(extents, (const void *)(uint32_t[]){ offset, length }, 8);
	g_byte_array_append(extents, bytes + offset, length);
}

static uint32_t hash_at(const struct packer *packer, size_t at)
{
	uint64_t words = 0;

	memcpy(&words, packer->words + at, MIN(HASHED_WORDS, packer->count - at) * 2);
	return words * 0x9e3779b97f4a7c15ull >> (64 - HASH_BITS);
}

static void try_match(const struct packer *packer, size_t at, size_t distance, struct match *best)
{
	const uint16_t *here = packer->words + at, *there = here - distance;
	struct match match = { .distance = distance, .step = *here - *there };
	const size_t most = MIN(packer->count - at, UINT16_MAX);

	while (match.length < most &&
	       (uint16_t)(here[match.length] - there[match.length]) == match.step)
		match.length++;
	if (match.length > best->length)
		*best = match;
}

static struct match find_match(const struct packer *packer, size_t at)
{
	struct match best = { 0 };
	uint32_t other = packer->heads[hash_at(packer, at)];

	/* A run, or a table that counts up. */
	if (at)
		try_match(packer, at, 1, &best);
	for (int tries = 0; other && at - (other - 1) <= UINT16_MAX && tries < MOST_TRIES;
	     tries++) {
		try_match(packer, at, at - (other - 1), &best);
		other = packer->earlier[other - 1];
	}
	return best;
}

static void add_piece(GByteArray *pack, const uint16_t *words, uint16_t count, struct match match)
{
	const uint16_t tail[] = { match.length, match.distance, match.step };

	g_byte_array_append(pack, (const void *)&count, sizeof(count));
	g_byte_array_append(pack, (const void *)words, count * sizeof(*words));
	g_byte_array_append(pack, (const void *)tail, sizeof(tail));
}

static void add_end(GByteArray *pack)
{
	g_byte_array_append(pack, (const uint8_t[END_SIZE]){ 0 }, END_SIZE);
}

static GByteArray *pack_words(const uint16_t *words, size_t count)
{
	g_autofree struct packer *packer = g_new0(struct packer, 1);
	g_autofree uint32_t *earlier = g_new(uint32_t, count);
	GByteArray *pack = g_byte_array_new();
	size_t start = 0;

	packer->words = words;
	packer->count = count;
	packer->earlier = earlier;
	for (size_t at = 0; at < count;) {
		struct match match = find_match(packer, at);

		if (match.length <= PIECE_WORDS)
			match = (struct match){ 0 };
		if (match.length || at - start == UINT16_MAX) {
			add_piece(pack, words + start, at - start, match);
			start = at + match.length;
		}
		/* The inside of a long run would crowd all else out of its chain. */
		for (size_t end = at + MAX(match.length, 1); at < end; at++) {
			if (match.distance == 1 && end - at > HASHED_WORDS)
				continue;
			uint32_t *head = &packer->heads[hash_at(packer, at)];
			earlier[at] = *head;
			*head = at + 1;
		}
	}
	if (start < count)
		add_piece(pack, words + start, count - start, (struct match){ 0 });
	add_end(pack);
	return pack;
}

GByteArray *pack_image(const uint8_t *bytes, size_t size, const GArray *sectors)
{
	g_autoptr(GByteArray) extents = g_byte_array_new();
	const uint32_t *offsets = (const void *)sectors->data;

	add_extent(extents, bytes, size, 0);
	for (size_t first = 0, last = 0; first < sectors->len; first = ++last) {
		while (last + 1 < sectors->len &&
		       offsets[last + 1] - offsets[last] <= SECTOR_SIZE + LONGEST_GAP)
			last++;
		add_extent(extents, bytes, offsets[first],
			   offsets[last] + SECTOR_SIZE - offsets[first]);
		if (extents->len > DISK_IMAGE_ROOM - PATCH_ROOM)
			return NULL;
	}
	return pack_words((const void *)extents->data, extents->len / 2);
}

GByteArray *pack_compressed_image(const uint8_t *bytes, size_t size)
{
	g_autoptr(GArray) sectors = g_array_new(false, false, sizeof(uint32_t));
	g_autofree uint8_t *image = g_try_malloc(LARGEST_IMAGE);
	uLongf length = LARGEST_IMAGE;

	if (!image || uncompress(image, &length, bytes, size) != Z_OK)
		return NULL;
	/* A loop device has no room for a part of a sector. */
	length -= length % SECTOR_SIZE;
	pack_list_sectors(sectors, image, length, 0);
	return pack_image(image, length, sectors);
}

void pack_patch(GByteArray *pack, uint32_t offset, uint16_t word)
{
	const uint16_t extent[] = { offset, offset >> 16, sizeof(word), 0, word };

	g_byte_array_set_size(pack, pack->len - END_SIZE);
	add_piece(pack, extent, G_N_ELEMENTS(extent), (struct match){ 0 });
	add_end(pack);
}
