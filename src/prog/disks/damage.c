#include "prog/disks/damage.h"

#include "prog/disks/checksums.h"
#include "prog/disks/pack.h"

#include <string.h>

#define FILE_DATA "some file data.\n" /* tools/make-image fills its files with this */
#define CELL_SIZE 32u                 /* a field that is 0 mostly has one near it that is not */
#define SECTORS_OF_A_SHAPE 2
#define CRC32C_POLYNOMIAL 0x82f63b78
#define CRC32_POLYNOMIAL 0xedb88320
#define CRC_ITU_POLYNOMIAL 0x1021

struct changed_byte {
	uint32_t offset;
	uint8_t value;
};

struct damage {
	const struct image *image;
	GArray *bytes; /* of struct changed_byte; a later one overrides an earlier one */
};

/* A hash of which bytes are 0. Rows of a table, such as the inodes of empty files, share it. */
static uint32_t shape_of(const uint8_t *sector)
{
	uint32_t shape = 0;

	for (size_t i = 0; i < SECTOR_SIZE; i++)
		shape = shape * 0x01000193 + !sector[i];
	return shape;
}

/*
 * The sectors of metadata. Of those with one shape it takes the first few and the last, which in a
 * file system that never overwrites is the live one. The kernel seldom reads the others.
 */
static GArray *list_metadata(const struct image *image)
{
	const GArray *sectors = image->sectors;
	g_autoptr(GHashTable) lasts = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_autofree uint32_t *shapes = g_new(uint32_t, sectors->len);
	GArray *metadata = g_array_new(false, false, sizeof(uint32_t));

	for (size_t i = 0; i < sectors->len; i++) {
		shapes[i] = shape_of(image->bytes + g_array_index(sectors, uint32_t, i));
		g_hash_table_insert(lasts, GUINT_TO_POINTER(shapes[i]), GSIZE_TO_POINTER(i));
	}
	for (size_t i = 0; i < sectors->len; i++) {
		const uint32_t at = g_array_index(sectors, uint32_t, i);
		void *shape = GUINT_TO_POINTER(shapes[i]);
		size_t earlier = GPOINTER_TO_SIZE(g_hash_table_lookup(seen, shape));

		if (!memcmp(image->bytes + at, FILE_DATA, strlen(FILE_DATA)))
			continue;
		g_hash_table_insert(seen, shape, GSIZE_TO_POINTER(earlier + 1));
		if (earlier < SECTORS_OF_A_SHAPE ||
		    GPOINTER_TO_SIZE(g_hash_table_lookup(lasts, shape)) == i)
			g_array_append_val(metadata, at);
	}
	return metadata;
}

static uint32_t place_in_sector(const struct image *image, uint32_t sector, unsigned byte)
{
	uint32_t cells[SECTOR_SIZE / CELL_SIZE] = { sector }, count = 0;

	for (uint32_t at = sector; at < sector + SECTOR_SIZE; at += CELL_SIZE) {
		if (memcmp(image->bytes + at, (const uint8_t[CELL_SIZE]){ 0 }, CELL_SIZE) != 0)
			cells[count++] = at;
	}
	return cells[byte / CELL_SIZE % MAX(count, 1)] + byte % CELL_SIZE;
}

/* Returns whether any of those bytes were changed. */
static bool read_bytes(const struct damage *damage, uint32_t start, uint32_t size, uint8_t *out)
{
	bool changed = false;

	if (out)
		memcpy(out, damage->image->bytes + start, size);
	for (size_t i = 0; i < damage->bytes->len; i++) {
		struct changed_byte byte = g_array_index(damage->bytes, struct changed_byte, i);

		changed |= byte.offset - start < size;
		if (out && byte.offset - start < size)
			out[byte.offset - start] = byte.value;
	}
	return changed;
}

static void write_number(struct damage *damage, uint32_t at, unsigned width, uint64_t number)
{
	for (unsigned i = 0; i < width; i++, number >>= 8)
		g_array_append_vals(damage->bytes, &(struct changed_byte){ at + i, number }, 1);
}

static void apply(struct damage *damage, const GArray *metadata, const struct change *change)
{
	const struct image *image = damage->image;
	const uint32_t sector = g_array_index(metadata, uint32_t, change->sector % metadata->len);
	const unsigned width = 1u << change->width % 4;
	const uint32_t at = place_in_sector(image, sector, change->byte) / width * width;
	const bool is_big = change->how & CHANGE_IS_BIG_ENDIAN;
	uint64_t number = change->value;

	if (change->how & CHANGE_ADDS)
		number += (is_big ? image_big_number : image_number)(image, at, width);
	write_number(damage, at, width,
		     is_big ? GUINT64_SWAP_LE_BE(number) >> (64 - 8 * width) : number);
}

static uint32_t sum_bytes(enum checksum_method method, const uint8_t *bytes, size_t size)
{
	const uint32_t polynomial =
		method == CHECKSUM_CRC32C ? CRC32C_POLYNOMIAL : CRC32_POLYNOMIAL;
	uint32_t sum = 0;

	for (size_t i = 0; i < size; i++) {
		switch (method) {
		case CHECKSUM_BYTE_SUM:
			sum += bytes[i];
			break;
		case CHECKSUM_EXFAT:
			if (i != 106 && i != 107 && i != 112) /* these change with use */
				sum = (sum << 31 | sum >> 1) + bytes[i];
			break;
		case CHECKSUM_CRC_ITU:
			sum ^= bytes[i] << 8;
			for (int bit = 0; bit < 8; bit++)
				sum = sum << 1 ^ (sum & 0x8000 ? CRC_ITU_POLYNOMIAL : 0);
			break;
		default:
			sum ^= bytes[i];
			for (int bit = 0; bit < 8; bit++)
				sum = sum >> 1 ^ (sum & 1 ? polynomial : 0);
		}
	}
	return sum;
}

static uint32_t sum_covered(const struct damage *damage, const struct checksum *checksum)
{
	g_autofree uint8_t *bytes = g_malloc(checksum->size);

	read_bytes(damage, checksum->start, checksum->size, bytes);
	if (checksum->at - checksum->start < checksum->size)
		memset(bytes + (checksum->at - checksum->start), 0, checksum->width);
	if (checksum->upper_at && checksum->upper_at - checksum->start < checksum->size)
		memset(bytes + (checksum->upper_at - checksum->start), 0, 2);
	return sum_bytes(checksum->method, bytes, checksum->size);
}

/*
 * A CRC is linear, so a change to the bytes changes it alike whatever its seed. That spares us the
 * UUIDs, inode numbers and generations that file systems start from. The other sums have no seed.
 */
static void mend(struct damage *damage, const struct checksum *checksum)
{
	g_autoptr(GArray) none = g_array_new(false, false, sizeof(struct changed_byte));
	const struct damage sound = { damage->image, none };
	uint32_t sum = image_number(damage->image, checksum->at, checksum->width);

	if (checksum->upper_at)
		sum |= image_number(damage->image, checksum->upper_at, 2) << 16;
	sum ^= sum_covered(&sound, checksum) ^ sum_covered(damage, checksum);
	write_number(damage, checksum->at, checksum->width, sum);
	if (checksum->upper_at)
		write_number(damage, checksum->upper_at, 2, sum >> 16);
	for (uint32_t i = 4; checksum->method == CHECKSUM_EXFAT && i < SECTOR_SIZE; i += 4)
		write_number(damage, checksum->at + i, 4, sum);
}

GByteArray *damage_image(const struct image *image, const struct change *changes, size_t count)
{
	g_autoptr(GArray) bytes = g_array_new(false, false, sizeof(struct changed_byte));
	g_autoptr(GArray) metadata = list_metadata(image);
	g_autoptr(GArray) checksums = checksums_list(image);
	struct damage damage = { image, bytes };
	GByteArray *pack = g_byte_array_new();

	for (size_t i = 0; i < count; i++)
		apply(&damage, metadata, &changes[i]);
	for (size_t i = 0; i < checksums->len; i++) {
		const struct checksum *checksum = &g_array_index(checksums, struct checksum, i);

		if (read_bytes(&damage, checksum->start, checksum->size, NULL) ||
		    read_bytes(&damage, checksum->at, checksum->width, NULL))
			mend(&damage, checksum);
	}
	g_byte_array_append(pack, image->pack->data, image->pack->len);
	for (size_t i = 0; i < bytes->len; i++) {
		const struct changed_byte *byte = &g_array_index(bytes, struct changed_byte, i);
		uint16_t word;

		if (i && byte[-1].offset / 2 == byte->offset / 2)
			continue;
		read_bytes(&damage, byte->offset & ~1u, sizeof(word), (uint8_t *)&word);
		pack_patch(pack, byte->offset & ~1u, word);
	}
	return pack;
}
