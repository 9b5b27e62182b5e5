#include "prog/disks/image.h"

#include "base/embedded.h"
#include "prog/disks/pack.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <sys/mman.h>

#define SUFFIX ".tar.xz"

extern const struct embedded_file image_files[];

static struct image *load(const struct embedded_file *file)
{
	struct image *image = g_new0(struct image, 1);
	struct archive *archive = archive_read_new();
	struct archive_entry *entry;
	const void *piece;
	la_int64_t offset;
	size_t size;

	archive_read_support_filter_xz(archive);
	archive_read_support_format_tar(archive);
	if (archive_read_open_memory(archive, file->start, file->end - file->start) ||
	    archive_read_next_header(archive, &entry))
		g_error("%s: %s", file->name, archive_error_string(archive));
	image->name = file->name;
	image->size = archive_entry_size(entry);

	/* Nearly all of it is never touched. */
	uint8_t *bytes = mmap(NULL, image->size, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (bytes == MAP_FAILED)
		g_error("%s: there is no memory for it", file->name);
	madvise(bytes, image->size, MADV_NOHUGEPAGE);
	image->bytes = bytes;
	image->sectors = g_array_new(false, false, sizeof(uint32_t));
	while (archive_read_data_block(archive, &piece, &size, &offset) == ARCHIVE_OK) {
		if (size)
			memcpy(bytes + offset, piece, size);
		pack_list_sectors(image->sectors, piece, size, offset);
	}
	archive_read_free(archive);
	image->pack = pack_image(bytes, image->size, image->sectors);
	return image;
}

const struct image *image_find(const char *name)
{
	static struct image *images[UINT8_MAX];
	g_autofree char *file_name = g_strconcat(name, SUFFIX, NULL);

	for (size_t i = 0; image_files[i].name; i++) {
		g_assert(i < G_N_ELEMENTS(images));
		if (!g_str_equal(image_files[i].name, file_name))
			continue;
		if (g_once_init_enter(&images[i]))
			g_once_init_leave(&images[i], load(&image_files[i]));
		return images[i];
	}
	return NULL;
}

uint64_t image_number(const struct image *image, uint64_t offset, unsigned width)
{
	uint64_t number = 0;

	while (width--)
		number = number << 8 |
			 (offset + width < image->size ? image->bytes[offset + width] : 0);
	return number;
}

uint64_t image_big_number(const struct image *image, uint64_t offset, unsigned width)
{
	return GUINT64_SWAP_LE_BE(image_number(image, offset, width)) >> (64 - 8 * width);
}
