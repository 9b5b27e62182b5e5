#include "vm/transport/disks.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define LARGEST_DISK (256u << 20)

void sent_disk_free(struct sent_disk *disk)
{
	if (disk && disk->file >= 0)
		close(disk->file);
	g_free(disk);
}

bool sent_disk_take(struct sent_disk **disk, const struct wire_disk *record, size_t size)
{
	struct wire_disk in;

	if (size < sizeof(in))
		return false;
	memcpy(&in, record, sizeof(in));
	if (in.length > size - sizeof(in))
		return false;
	if (!in.offset && !in.length) {
		sent_disk_free(*disk);
		*disk = g_new0(struct sent_disk, 1);
		(*disk)->file = memfd_create("disk", MFD_CLOEXEC);
		memcpy((*disk)->type, in.type, sizeof(in.type) - 1);
		return true;
	}
	if (!*disk)
		return true;
	/* A program can make its disk any size, and the host may be short of memory. */
	if (in.offset > LARGEST_DISK ||
	    (in.length ? pwrite((*disk)->file, record->bytes, in.length, in.offset) != in.length
		       : ftruncate((*disk)->file, in.offset)))
		g_clear_pointer(disk, sent_disk_free);
	else
		(*disk)->is_whole = !in.length;
	return true;
}
