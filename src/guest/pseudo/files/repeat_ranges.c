#include "guest/pseudo/pseudo.h"

#include <linux/falloc.h>
#include <linux/fs.h>
#include <sys/ioctl.h>

#define RANGES_MOST 4096

enum ranges_operation {
	RANGES_WRITE, /* text, which compresses well */
	RANGES_WRITE_NOISE,
	RANGES_WRITE_AND_SYNC,
	RANGES_READ,
	RANGES_ALLOCATE,
	RANGES_PUNCH,
	RANGES_ZERO,
	RANGES_COLLAPSE,
	RANGES_INSERT,
	RANGES_CLONE,       /* the same range of the source */
	RANGES_CLONE_START, /* the start of the source, each time */
};

/* Aligned for O_DIRECT. */
static _Alignas(4096) uint64_t ranges_data[0x10000 / 8];

static void ranges_fill(size_t length, bool is_noise)
{
	uint64_t word = 0x0a65676e61722061; /* "a range\n" */

	for (size_t i = 0; i < (length + 7) / 8; i++) {
		ranges_data[i] = word;
		if (is_noise)
			word = (word ^ word >> 29) * 0xbf58476d1ce4e5b9;
	}
}

static long ranges_apply(int fd, long operation, int64_t offset, size_t length, int source)
{
	static const long modes[] = { FALLOC_FL_KEEP_SIZE,
				      FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
				      FALLOC_FL_ZERO_RANGE, FALLOC_FL_COLLAPSE_RANGE,
				      FALLOC_FL_INSERT_RANGE };

	switch (operation) {
	case RANGES_WRITE:
	case RANGES_WRITE_NOISE:
		return pwrite(fd, ranges_data, length, offset);
	case RANGES_WRITE_AND_SYNC:
		return pwrite(fd, ranges_data, length, offset) < 0 ? -1 : fdatasync(fd);
	case RANGES_READ:
		return pread(fd, ranges_data, length, offset);
	case RANGES_ALLOCATE ... RANGES_INSERT:
		return syscall(SYS_fallocate, (long)fd, modes[operation - RANGES_ALLOCATE], offset,
			       length);
	case RANGES_CLONE:
	case RANGES_CLONE_START:
		return ioctl(fd, FICLONERANGE,
			     &(struct file_clone_range){ source,
							 operation == RANGES_CLONE ? offset : 0,
							 length, offset });
	default:
		errno = EINVAL;
		return -1;
	}
}

/*
 * Takes (file, operation, offset, length, step, count, source), and does one thing to many ranges,
 * which fragments a file or fills a disk. It stops at the first error, and returns how often it
 * worked.
 */
long repeat_ranges(const long *args)
{
	const size_t length =
		(size_t)args[3] < sizeof(ranges_data) ? (size_t)args[3] : sizeof(ranges_data);
	uint64_t offset = args[2];
	long done = 0;

	if (args[1] <= RANGES_WRITE_AND_SYNC)
		ranges_fill(length, args[1] != RANGES_WRITE);
	errno = EINVAL;
	for (; done < args[5] && done < RANGES_MOST; done++, offset += args[4])
		if (ranges_apply(args[0], args[1], offset, length, args[6]) < 0)
			break;
	return done ?: -1;
}
