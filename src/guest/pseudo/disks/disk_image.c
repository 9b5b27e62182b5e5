#include "guest/pseudo/disks/disk_image.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *disk_image_expand(const uint16_t *in, uint16_t *out)
{
	while (in[0] || in[1]) {
		out = mempcpy(out, in + 1, in[0] * sizeof(*in));
		in += 1 + in[0];

		const uint16_t *from = out - in[1], *end = out + in[0], step = in[2];
		while (out < end)
			*out++ = *from++ + step;
		in += 3;
	}
	return (const char *)out;
}

int disk_image_unpack(long image)
{
	static uint16_t extents[DISK_IMAGE_ROOM / 2];
	static char is_busy; /* an async call may be here too */

	if (!image || __atomic_test_and_set(&is_busy, __ATOMIC_ACQUIRE)) {
		errno = image ? EBUSY : ENOMEDIUM;
		return -1;
	}
	const char *end = disk_image_expand((const uint16_t *)image, extents);
	int file = memfd_create("disk", 0);
	uint32_t head[2];

	for (const char *at = (char *)extents; file >= 0 && at < end; at += head[1]) {
		memcpy(head, at, sizeof(head));
		at += sizeof(head);
		if (head[1] ? pwrite(file, at, head[1], head[0]) != head[1]
			    : ftruncate(file, head[0])) {
			close(file);
			file = -1;
		}
	}
	__atomic_clear(&is_busy, __ATOMIC_RELEASE);
	return file;
}
