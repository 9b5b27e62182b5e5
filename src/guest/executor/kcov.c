#include "guest/executor/kcov.h"

#include "base/autoclose.h"
#include "wire/shared.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/kcov.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#define FIRST_DESCRIPTOR 256 /* each thread adds its index */
#define USB_BUSES 64
#define BUFFER_SIZE (WIRE_KCOV_ENTRIES * sizeof(uint64_t))

/* Returns a descriptor, or -1. */
static int open_kcov(void)
{
	autoclose int fd = open(KCOV_PATH, O_RDWR);

	return fd < 0 || ioctl(fd, KCOV_INIT_TRACE, (unsigned long)WIRE_KCOV_ENTRIES) ? -1
										      : dup(fd);
}

static uint64_t *map_buffer(int fd)
{
	void *buffer = mmap(NULL, BUFFER_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	return buffer == MAP_FAILED ? NULL : buffer;
}

static bool can_enable(int fd, int mode)
{
	return !ioctl(fd, KCOV_ENABLE, mode) && !ioctl(fd, KCOV_DISABLE, 0);
}

bool kcov_has_comparisons(void)
{
	autoclose int fd = open_kcov();
	uint64_t *buffer = map_buffer(fd);
	bool has = can_enable(fd, KCOV_TRACE_CMP);

	kcov_disown(buffer);
	return has;
}

int kcov_prepare(unsigned index, uint64_t **inherited)
{
	autoclose int fd = open_kcov();

	if (fd < 0 || dup2(fd, FIRST_DESCRIPTOR + index) < 0)
		return -errno;
	/*
	 * An older kernel has no buffer until the first mmap, and gives a later one no pages. Only
	 * there is it worth having each fork copy the page tables of all the buffers.
	 */
	return can_enable(fd, KCOV_TRACE_PC) || (*inherited = map_buffer(fd)) ? 0 : -errno;
}

uint64_t *kcov_start_remote(void)
{
	struct kcov_remote_arg *wanted = malloc(sizeof(*wanted) + USB_BUSES * sizeof(uint64_t));
	autoclose int fd = open_kcov();
	uint64_t *buffer = wanted ? map_buffer(fd) : NULL;

	if (buffer) {
		*wanted = (struct kcov_remote_arg){
			.trace_mode = KCOV_TRACE_PC,
			.area_size = WIRE_KCOV_ENTRIES,
			.num_handles = USB_BUSES,
			.common_handle = kcov_remote_handle(KCOV_SUBSYSTEM_COMMON, 1),
		};
		for (unsigned i = 0; i < USB_BUSES; i++)
			wanted->handles[i] = kcov_remote_handle(KCOV_SUBSYSTEM_USB, i + 1);
	}
	if (buffer && ioctl(fd, KCOV_REMOTE_ENABLE, wanted)) {
		kcov_disown(buffer);
		buffer = NULL;
	}
	free(wanted);
	return buffer;
}

void kcov_disown(uint64_t *inherited)
{
	if (inherited)
		munmap(inherited, BUFFER_SIZE);
}

uint64_t *kcov_start(unsigned index, uint64_t *inherited)
{
	uint64_t *buffer = inherited ?: map_buffer(FIRST_DESCRIPTOR + index);

	return !buffer || ioctl(FIRST_DESCRIPTOR + index, KCOV_ENABLE, KCOV_TRACE_PC) ? NULL
										      : buffer;
}

void kcov_switch(unsigned index, int mode)
{
	ioctl(FIRST_DESCRIPTOR + index, KCOV_DISABLE, 0);
	ioctl(FIRST_DESCRIPTOR + index, KCOV_ENABLE, mode);
}
