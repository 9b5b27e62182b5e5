#include "vm/qemu/region.h"

#include "base/autoclose.h"
#include "base/failure.h"

#include <errno.h>
#include <sys/mman.h>

static void *no_memory(GError **err)
{
	return fail_null(err, FAILURE_CANNOT_RUN, "cannot make memory to share with QEMU: %s",
			 g_strerror(errno));
}

struct region *region_new(size_t size, GError **err)
{
	g_autoptr(Region) region = g_new0(struct region, 1);

	region->fd = memfd_create("trapline", MFD_CLOEXEC);
	if (region->fd < 0 || ftruncate(region->fd, size))
		return no_memory(err);
	if (size) {
		void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, region->fd, 0);

		if (memory == MAP_FAILED)
			return no_memory(err);
		region->memory = memory;
		region->size = size;
	}
	return g_steal_pointer(&region);
}

struct region *region_new_with(const void *data, size_t size, GError **err)
{
	g_autoptr(Region) region = region_new(0, err);

	if (region && write(region->fd, data, size) != (ssize_t)size)
		return no_memory(err);
	return g_steal_pointer(&region);
}

struct region *region_of_file(int fd)
{
	return fd < 0 ? NULL : g_memdup2(&(struct region){ .fd = fd }, sizeof(struct region));
}

void region_free(struct region *region)
{
	if (!region)
		return;
	if (region->memory)
		munmap(region->memory, region->size);
	close_fd(&region->fd);
	g_free(region);
}
