#include "kernel/files/image.h"

#include "arch/arch.h"
#include "base/autoclose.h"
#include "base/failure.h"
#include "base/text/printable.h"
#include "kernel/files/cache.h"
#include "kernel/files/unpack.h"

#include <string.h>
#include <sys/mman.h>

#define UNPACKED_FOLDER "unpacked"
#define MOST_UNPACKED 4

static bool read_header(GBytes *image, struct arch_image *header, GError **err)
{
	const char *fault =
		arch_read_image(g_bytes_get_data(image, NULL), g_bytes_get_size(image), header);

	return !fault || fail(err, FAILURE_INPUT, "%s", fault);
}

char *image_version(GBytes *image, GError **err)
{
	struct arch_image header;

	if (!read_header(image, &header, err))
		return NULL;
	const char *version = (const char *)g_bytes_get_data(image, NULL) + header.version_offset;
	return printable_new(version, strnlen(version, header.version_room));
}

static bool unpack_kernel(GBytes *image, int fd)
{
	struct arch_image header;

	if (!read_header(image, &header, NULL) || !header.kernel_size)
		return false;
	g_autoptr(GBytes) packed =
		g_bytes_new_from_bytes(image, header.kernel_offset, header.kernel_size);
	return unpack_into(packed, fd);
}

int image_open_unpacked(GBytes *image, const char *digest)
{
	int fd = cache_open(UNPACKED_FOLDER, digest);

	if (fd >= 0)
		return fd;
	fd = memfd_create("vmlinux", MFD_CLOEXEC);
	if (fd >= 0 && unpack_kernel(image, fd))
		cache_store(UNPACKED_FOLDER, digest, fd, MOST_UNPACKED);
	else
		close_fd(&fd);
	return fd;
}

struct object *image_elf(GBytes *image, const char *digest)
{
	autoclose int fd = image_open_unpacked(image, digest);

	return fd >= 0 ? object_map(fd) : NULL;
}

uint64_t image_least_mib(GBytes *image)
{
	struct arch_image header;

	return read_header(image, &header, NULL) ? (header.least_memory + (1 << 20) - 1) >> 20 : 0;
}

bool image_has_direct_entry(const struct object *elf)
{
	struct object_section notes;

	return object_find_section(elf, ".notes", &notes) &&
	       arch_has_direct_entry(notes.data, notes.size);
}
