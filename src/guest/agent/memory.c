#include "guest/agent/memory.h"

#include "base/autoclose.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

#define SECTOR_SIZE 512
#define DISKS "/sys/block/"
#define ZRAM_USED_FIELD 3
#define SETTLE_US 500000

/* As parts of the memory that was free at the start. */
#define LOW_PART 2   /* below this, the RAM disks are worth counting */
#define ALARM_PART 8 /* well above the kernel's reserve */
#define TAKEN_PART 16
#define STEP_PART 64

static uint64_t free_bytes(void)
{
	struct sysinfo info = { 0 };

	sysinfo(&info);
	return (uint64_t)info.freeram * info.mem_unit;
}

/* Number @field of the file of @disk, counting from 1; or @otherwise. */
static uint64_t read_number(const char *format, const char *disk, int field, uint64_t otherwise)
{
	char path[64], text[256] = "", *at = text;
	uint64_t number = otherwise;

	snprintf(path, sizeof(path), format, disk);
	autoclose int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (read(fd, text, sizeof(text) - 1) > 0)
		while (field--)
			number = strtoull(at, &at, 10);
	return number;
}

/*
 * No counter of the kernel's has the pages of brd and zram. The panic may come before our next
 * look, and by then they may have taken all that is free.
 */
static void count_ram_disks(const struct memory *memory, uint64_t free)
{
	uint64_t capacity = 0, most = free;
	glob_t disks;

	if (glob(DISKS "*ram[0-9]*", 0, NULL, &disks))
		return;
	for (size_t i = 0; i < disks.gl_pathc; i++) {
		const char *disk = disks.gl_pathv[i] + strlen(DISKS);
		uint64_t size = read_number(DISKS "%s/size", disk, 1, 0) * SECTOR_SIZE;
		uint64_t pages = read_number("/sys/kernel/debug/ramdisk_pages/%s", disk, 1,
					     size / WIRE_PAGE_SIZE);

		capacity += size;
		most += read_number(DISKS "%s/mm_stat", disk, ZRAM_USED_FIELD,
				    pages * WIRE_PAGE_SIZE);
	}
	globfree(&disks);
	memory->published->most_in_ram_disks = capacity < most ? capacity : most;
}

void memory_start(struct memory *memory, struct wire_memory *published)
{
	uint64_t free = free_bytes();

	*memory = (struct memory){ published, free, free / ALARM_PART };
	published->free_at_start = free;
	count_ram_disks(memory, free);
}

/* What a dead worker held may be freed only after a grace period, by a work queue. */
static uint64_t await_frees(const struct memory *memory, uint64_t free)
{
	for (uint64_t before = 0; free < memory->alarm &&
				  (!before || free > before + memory->free_at_start / STEP_PART);) {
		before = free;
		usleep(SETTLE_US);
		free = free_bytes();
	}
	return free;
}

void memory_look(struct memory *memory)
{
	const uint64_t all = memory->free_at_start;
	uint64_t free = free_bytes();

	if (free >= all / LOW_PART) {
		memory->alarm = all / ALARM_PART;
		return;
	}
	free = await_frees(memory, free);
	count_ram_disks(memory, free);
	if (free >= memory->alarm)
		return;

	/* The kernel will not kill process 1. It finds this much, or kills all others and panics.
	 */
	void *taken = mmap(NULL, all / TAKEN_PART, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	munmap(taken, all / TAKEN_PART);
	free = free_bytes();
	if (free < memory->alarm)
		memory->alarm = free - all / STEP_PART;
}
