#include "kernel/files/pvh.h"

#include <string.h>

/* The end of a note's header: the type XEN_ELFNOTE_PHYS32_ENTRY, and then its owner. */
static const char entry_note[] = "\x12\0\0\0Xen";

bool pvh_has_entry(const struct object *elf)
{
	struct object_section section;

	return object_find_section(elf, ".notes", &section) &&
	       memmem(section.data, section.size, entry_note, sizeof(entry_note));
}
