#include "kernel/pvh.h"

#include "kernel/bzimage.h"
#include "kernel/object.h"

#include <string.h>

/* The end of a note's header: the type XEN_ELFNOTE_PHYS32_ENTRY, and then its owner. */
static const char entry_note[] = "\x12\0\0\0Xen";

static bool has_entry(int fd)
{
	g_autoptr(Object) elf = object_map(fd);
	struct object_section section;

	return elf && object_find_section(elf, ".notes", &section) &&
	       memmem(section.data, section.size, entry_note, sizeof(entry_note));
}

bool pvh_extract(GBytes *image, int fd)
{
	return bzimage_unpack(image, fd) && has_entry(fd);
}
