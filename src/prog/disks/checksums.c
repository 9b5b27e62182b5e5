/* The offsets are those of each file system's structs on disk, whose fields the comments name. */
#include "prog/disks/checksums.h"

#include "prog/disks/pack.h"

#include <string.h>

static void add(GArray *list, enum checksum_method method, uint32_t start, uint32_t size,
		uint32_t at)
{
	g_array_append_vals(list, &(struct checksum){ start, size, at, 4, 0, method }, 1);
}

static void add_halves(GArray *list, uint32_t start, uint32_t size, uint32_t at, uint32_t upper_at)
{
	g_array_append_vals(list,
			    &(struct checksum){ start, size, at, 2, upper_at, CHECKSUM_CRC32C }, 1);
}

static uint32_t sector_at(const struct image *image, size_t index)
{
	return g_array_index(image->sectors, uint32_t, index);
}

static void list_ext4_block(const struct image *image, GArray *list, uint32_t at, uint32_t size)
{
	const uint32_t extents_size = 12 + 12 * image_number(image, at + 4, 2);

	if (image_number(image, at + size - 12, 8) == 0xde00000c00000000) /* a folder's tail */
		add(list, CHECKSUM_CRC32C, at, size - 12, at + size - 4);
	else if (image_number(image, at, 2) == 0xf30a && extents_size < size)
		add(list, CHECKSUM_CRC32C, at, extents_size, at + extents_size);
	else if (image_number(image, at, 4) == 0xea020000) /* attributes */
		add(list, CHECKSUM_CRC32C, at, size, at + 0x10);
}

static void list_ext4(const struct image *image, GArray *list)
{
	const uint32_t super = 1024, block_size = 1024 << image_number(image, super + 0x18, 4);
	const uint32_t group_clusters = image_number(image, super + 0x24, 4);
	const uint32_t group_inodes = image_number(image, super + 0x28, 4);
	const uint32_t inode_size = image_number(image, super + 0x58, 2), descriptor_size = 64;
	uint32_t descriptor = (super / block_size + 1) * block_size;

	if (!(image_number(image, super + 0x64, 4) & 0x400)) /* metadata_csum */
		return;
	add(list, CHECKSUM_CRC32C, super, 0x3fc, super + 0x3fc);
	for (uint32_t inodes = 0; inodes < image_number(image, super, 4); inodes += group_inodes) {
		uint32_t inode = block_size * image_number(image, descriptor + 8, 4);

		for (uint32_t i = 0; i < group_inodes; i++, inode += inode_size)
			add_halves(list, inode, inode_size, inode + 0x7c,
				   image_number(image, inode + 0x80, 2) ? inode + 0x82 : 0);
		add_halves(list, block_size * image_number(image, descriptor, 4),
			   group_clusters / 8, descriptor + 0x18, descriptor + 0x38);
		add_halves(list, block_size * image_number(image, descriptor + 4, 4),
			   group_inodes / 8, descriptor + 0x1a, descriptor + 0x3a);
		add_halves(list, descriptor, descriptor_size, descriptor + 0x1e, 0);
		descriptor += descriptor_size;
	}
	for (size_t i = 0; i < image->sectors->len; i++) {
		if (sector_at(image, i) % block_size == 0)
			list_ext4_block(image, list, sector_at(image, i), block_size);
	}
}

static void list_btrfs(const struct image *image, GArray *list)
{
	const uint32_t super = 64 << 10, node_size = image_number(image, super + 0x94, 4);

	for (size_t i = 0; i < image->sectors->len; i++) {
		uint32_t at = sector_at(image, i);
		bool is_super = !memcmp(image->bytes + at + 0x40, "_BHRfS_M", 8);

		if (!memcmp(image->bytes + at + 32, image->bytes + super + 32, 16)) /* fsid */
			add(list, CHECKSUM_CRC32C, at + 32, (is_super ? 4096 : node_size) - 32, at);
	}
}

static void list_xfs(const struct image *image, GArray *list)
{
	const uint32_t block = image_big_number(image, 4, 4),
		       sector = image_big_number(image, 102, 2);
	const uint32_t inode = image_big_number(image, 104, 2), folder = block << image->bytes[192];
	const struct {
		const char *magic;
		uint32_t magic_at, size, at;
	} kinds[] = {
		{ "XFSB", 0, sector, 224 },    { "XAGF", 0, sector, 216 },
		{ "XAGI", 0, sector, 312 },    { "XAFL", 0, sector, 32 },
		{ "AB3B", 0, block, 52 },      { "AB3C", 0, block, 52 },
		{ "IAB3", 0, block, 52 },      { "FIB3", 0, block, 52 },
		{ "RMB3", 0, block, 52 },      { "R3FC", 0, block, 52 },
		{ "XDB3", 0, folder, 4 },      { "XDD3", 0, folder, 4 },
		{ "\x3d\xf1", 8, folder, 12 }, { "IN", 0, inode, 100 },
	};

	if ((image_big_number(image, 100, 2) & 0xf) != 5) /* sb_versionnum */
		return;
	for (size_t i = 0; i < image->sectors->len; i++) {
		uint32_t at = sector_at(image, i);

		for (size_t j = 0; j < G_N_ELEMENTS(kinds); j++) {
			if (!memcmp(image->bytes + at + kinds[j].magic_at, kinds[j].magic,
				    strlen(kinds[j].magic)))
				add(list, CHECKSUM_CRC32C, at, kinds[j].size, at + kinds[j].at);
		}
	}
}

static void list_f2fs(const struct image *image, GArray *list)
{
	const uint32_t block = 4096, first_super = 1024, footer = 4072;
	const uint32_t features = image_number(image, first_super + 2180, 4);
	const uint32_t checkpoints = block * image_number(image, first_super + 76, 4);
	const uint32_t tables = block * image_number(image, first_super + 80, 4);
	const uint32_t main_area = block * image_number(image, first_super + 92, 4);

	for (uint32_t super = first_super; features & 0x800 && super < 2 * block; super += block)
		add(list, CHECKSUM_CRC32, super, 3068, super + 3068);
	for (size_t i = 0; i < image->sectors->len; i++) {
		uint32_t at = sector_at(image, i), node = image_number(image, at + footer, 4);

		if (at % block)
			continue;
		if (at >= checkpoints && at < tables &&
		    image_number(image, at + 164, 4) == block - 4)
			add(list, CHECKSUM_CRC32, at, block - 4, at + block - 4);
		if (features & 0x20 && at >= main_area && node &&
		    node == image_number(image, at + footer + 4, 4)) /* an inode */
			add(list, CHECKSUM_CRC32, at, block, at + 368);
	}
}

static void list_erofs(G_GNUC_UNUSED const struct image *image, GArray *list)
{
	add(list, CHECKSUM_CRC32C, 1024, 3072, 1028);
}

static void list_exfat(G_GNUC_UNUSED const struct image *image, GArray *list)
{
	add(list, CHECKSUM_EXFAT, 0, 11 * SECTOR_SIZE, 11 * SECTOR_SIZE);
}

static void list_nilfs2(const struct image *image, GArray *list)
{
	const uint32_t super = 1024, block = 1024 << image_number(image, super + 20, 4);
	const uint32_t log = block * image_number(image, super + 64, 8); /* s_last_pseg */
	const uint32_t size = block * image_number(image, log + 40, 4), root = log + size - block;

	add(list, CHECKSUM_CRC32, super, image_number(image, super + 8, 2), super + 16);
	add(list, CHECKSUM_CRC32, root + 4, image_number(image, root + 4, 2) - 4, root);
	add(list, CHECKSUM_CRC32, log + 8, image_number(image, log + 48, 4) - 8, log + 4);
	add(list, CHECKSUM_CRC32, log + 4, size - 4, log);
}

static void list_udf(const struct image *image, GArray *list)
{
	for (size_t i = 0; i < image->sectors->len; i++) {
		const uint32_t at = sector_at(image, i), version = image_number(image, at + 2, 2);
		const uint8_t *tag = image->bytes + at;
		const struct checksum both[] = {
			{ at + 16, image_number(image, at + 10, 2), at + 8, 2, 0,
			  CHECKSUM_CRC_ITU },
			{ at, 16, at + 4, 1, 0, CHECKSUM_BYTE_SUM },
		};
		uint8_t sum = 0;

		for (int j = 0; j < 16; j++)
			sum += j == 4 ? 0 : tag[j];
		if ((version == 2 || version == 3) && sum == tag[4])
			g_array_append_vals(list, both, G_N_ELEMENTS(both));
	}
}

static const struct lister {
	const char *prefix;
	void (*list)(const struct image *image, GArray *list);
} listers[] = {
	{ "ext4-", list_ext4 },     { "btrfs-", list_btrfs }, { "xfs-", list_xfs },
	{ "f2fs-", list_f2fs },     { "erofs-", list_erofs }, { "exfat-", list_exfat },
	{ "nilfs2-", list_nilfs2 }, { "udf-", list_udf },
};

GArray *checksums_list(const struct image *image)
{
	GArray *list = g_array_new(false, false, sizeof(struct checksum));

	for (size_t i = 0; i < G_N_ELEMENTS(listers); i++) {
		if (g_str_has_prefix(image->name, listers[i].prefix))
			listers[i].list(image, list);
	}
	return list;
}
