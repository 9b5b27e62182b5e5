#include "kernel/pvh.h"

#include "kernel/bzimage.h"
#include "kernel/object.h"
#include "kernel/unpack.h"

#include <string.h>

#define GZIP_MAGIC "\x1f\x8b"

/* The end of a note's header: the type XEN_ELFNOTE_PHYS32_ENTRY, and then its owner. */
static const char entry_note[] = "\x12\0\0\0Xen";

static bool has_entry(int fd)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, false, NULL);
	g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
	g_autoptr(Object) elf = bytes ? object_new(bytes) : NULL;
	struct object_section section;

	for (size_t i = 0; elf && object_section(elf, i, &section); i++)
		if (!strcmp(section.name, ".notes") && section.data)
			return memmem(section.data, section.size, entry_note, sizeof(entry_note));
	return false;
}

bool pvh_extract(GBytes *image, int fd)
{
	g_autoptr(GBytes) payload = bzimage_payload(image);
	size_t size;
	const char *data = g_bytes_get_data(payload, &size);

	if (size <= sizeof(uint32_t))
		return false;

	/* The build appends the unpacked size, except to gzip, which ends in it anyway. */
	bool gzip = !memcmp(data, GZIP_MAGIC, strlen(GZIP_MAGIC));
	g_autoptr(GBytes) packed =
		g_bytes_new_from_bytes(payload, 0, size - (gzip ? 0 : sizeof(uint32_t)));
	return unpack_into(packed, fd) && has_entry(fd);
}
