#include "guest/pseudo/disks/disk_cycle.h"
#include "guest/pseudo/disks/disk_reading.h"
#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <linux/falloc.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/uio.h>

#define CHECKED_NAME "checked"
#define CHECKED_ROOM (256L << 10)
#define CHECKED_BLOCK 4096L /* no disk's is larger */
#define CHECKED_MOST_STEPS 32

enum checked_operation {
	CHECKED_WRITE,
	CHECKED_WRITE_MAPPED,
	CHECKED_TRUNCATE,
	CHECKED_ALLOCATE,
	CHECKED_PUNCH,
	CHECKED_ZERO,
	CHECKED_COPY,
	CHECKED_SYNC,
	CHECKED_DROP_CACHE,
	/* These take whole blocks. */
	CHECKED_WRITE_DIRECTLY,
	CHECKED_COLLAPSE,
	CHECKED_INSERT,
	CHECKED_CLONE,
};

struct checked_step {
	uint32_t operation, offset, length;
};

/* What the file must hold, with zeros after its end; and a buffer for the calls. */
static _Alignas(CHECKED_BLOCK) uint8_t checked_model[CHECKED_ROOM], checked_buffer[CHECKED_ROOM];
static long checked_size;

/* Each returns how many bytes it wrote, or -1. */
static long checked_write_directly(long offset, long length)
{
	int fd = open(CHECKED_NAME, O_WRONLY | O_DIRECT);
	long written = fd < 0 ? -1 : pwrite(fd, checked_buffer, length, offset);

	if (fd >= 0)
		close(fd);
	return written;
}

/* The kernel does the copy, so that a full disk gives an error and no SIGBUS. */
static long checked_write_mapped(int fd, long offset, long length)
{
	char *map = mmap(NULL, checked_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (map == MAP_FAILED)
		return -1;
	long written = process_vm_readv(getpid(), &(struct iovec){ map + offset, length }, 1,
					&(struct iovec){ checked_buffer, length }, 1, 0);
	munmap(map, checked_size);
	return written;
}

/* Makes the step's call. Returns 0 or -1. A copy or a clone is of the file's start. */
static int checked_call(int fd, uint32_t operation, long offset, long length)
{
	static const int modes[] = {
		[CHECKED_PUNCH] = FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
		[CHECKED_ZERO] = FALLOC_FL_ZERO_RANGE,
		[CHECKED_COLLAPSE] = FALLOC_FL_COLLAPSE_RANGE,
		[CHECKED_INSERT] = FALLOC_FL_INSERT_RANGE,
	};
	const uint64_t clone[] = { fd, 0, length, offset };
	long done;

	switch (operation) {
	case CHECKED_WRITE:
		done = pwrite(fd, checked_buffer, length, offset);
		break;
	case CHECKED_WRITE_MAPPED:
		done = checked_write_mapped(fd, offset, length);
		break;
	case CHECKED_WRITE_DIRECTLY:
		done = checked_write_directly(offset, length);
		break;
	case CHECKED_COPY:
		done = copy_file_range(fd, &(off64_t){ 0 }, fd, &(off64_t){ offset }, length, 0);
		break;
	case CHECKED_CLONE:
		return ioctl(fd, _IOW(0x94, 13, clone) /* FICLONERANGE */, clone);
	case CHECKED_TRUNCATE:
		return ftruncate(fd, offset);
	case CHECKED_SYNC:
		return fsync(fd);
	case CHECKED_DROP_CACHE:
		return fdatasync(fd) ?: -!!posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
	default:
		return fallocate(fd, modes[operation], offset, length);
	}
	if (done >= 0 && done < length)
		errno = ENOSPC;
	return done == length ? 0 : -1;
}

static void checked_follow(uint32_t operation, long offset, long length)
{
	uint8_t *at = checked_model + offset;

	switch (operation) {
	case CHECKED_SYNC:
	case CHECKED_DROP_CACHE:
		return;
	case CHECKED_TRUNCATE:
		memset(at, 0, CHECKED_ROOM - offset);
		checked_size = offset;
		return;
	case CHECKED_PUNCH:
		memset(at, 0, length);
		return;
	case CHECKED_COLLAPSE:
		memmove(at, at + length, CHECKED_ROOM - offset - length);
		memset(checked_model + CHECKED_ROOM - length, 0, length);
		checked_size -= length;
		return;
	case CHECKED_INSERT:
		memmove(at + length, at, CHECKED_ROOM - offset - length);
		memset(at, 0, length);
		checked_size += length;
		return;
	case CHECKED_ALLOCATE:
		break;
	case CHECKED_ZERO:
		memset(at, 0, length);
		break;
	case CHECKED_COPY:
	case CHECKED_CLONE:
		memcpy(at, checked_model, length);
		break;
	default:
		memcpy(at, checked_buffer, length);
	}
	checked_size = MAX(checked_size, offset + length);
}

/* Returns -1 if the file may now hold anything. A step that cannot be taken is left out. */
static int checked_take_step(int fd, struct checked_step step, int number)
{
	const uint32_t operation = step.operation;
	const long unit = operation >= CHECKED_WRITE_DIRECTLY ? CHECKED_BLOCK : 1;
	const long offset = step.offset / unit * unit;
	long length = roundup((long)step.length, unit);

	if (operation == CHECKED_WRITE_MAPPED)
		length = MIN(length, checked_size - offset);
	if (operation == CHECKED_COPY || operation == CHECKED_CLONE)
		length = MIN(length, MIN(offset, checked_size) / unit * unit);
	if (operation > CHECKED_CLONE || length <= 0 || offset + length > CHECKED_ROOM ||
	    (operation == CHECKED_COLLAPSE && offset + length >= checked_size) ||
	    (operation == CHECKED_INSERT &&
	     (offset >= checked_size || checked_size + length > CHECKED_ROOM)))
		return 0;
	/* No byte is 0, and each tells its step and its place. */
	for (long i = 0; i < length; i++)
		checked_buffer[i] = 0x80 | (number * 37 + (offset + i) / 64);
	if (checked_call(fd, operation, offset, length))
		return errno == EOPNOTSUPP || errno == EINVAL ? 0 : -1;
	checked_follow(operation, offset, length);
	return 0;
}

/* Returns as check_disk_data() does. An error is no wrong data, unless the file is gone. */
static long checked_read(enum disk_reading reading)
{
	int fd = open(CHECKED_NAME, reading == DISK_DIRECTLY ? O_RDONLY | O_DIRECT : O_RDONLY);
	long size = 0, got = -1, same = 0;

	if (fd < 0 && errno == ENOENT)
		return reading;
	while (fd >= 0 && size < CHECKED_ROOM &&
	       (got = read(fd, checked_buffer + size, CHECKED_ROOM - size)) > 0)
		size += got;
	if (fd >= 0)
		close(fd);
	/* A direct read from the end of a file is not aligned. */
	if (got < 0 && !(size && size == checked_size))
		return reading == DISK_DIRECTLY && errno == EINVAL ? 0 : -1;
	if (size == checked_size && !memcmp(checked_buffer, checked_model, size))
		return 0;
	while (same < MIN(size, checked_size) && checked_buffer[same] == checked_model[same])
		same++;
	return DISK_READINGS * same + reading;
}

static long checked_write_and_read(int fd, const struct checked_step *steps, size_t count)
{
	memset(checked_model, 0, sizeof(checked_model));
	checked_size = 0;
	for (size_t i = 0; i < count; i++) {
		if (checked_take_step(fd, steps[i], i))
			return -1;
	}
	long result = checked_read(DISK_THROUGH_CACHE) ?: checked_read(DISK_DIRECTLY);
	/* Data may rightly be lost if the kernel says so, as it does here at the latest. */
	return fsync(fd) ?: result;
}

/*
 * Takes (steps, count). Takes those steps on a new file, and reads it back in each way of enum
 * disk_reading. Returns -1 if the kernel gave an error, after which it promises nothing.
 */
long check_disk_data(const long *args)
{
	struct checked_step steps[CHECKED_MOST_STEPS];
	const size_t count = MIN((size_t)args[1], CHECKED_MOST_STEPS);
	struct disk_open_files files;

	if (!disk_is_present() || pseudo_read(steps, args[0], count * sizeof(*steps)) ||
	    fchdir(DISK_MOUNT_FD))
		return -1;
	int fd = open(CHECKED_NAME, O_RDWR | O_CREAT | O_EXCL, 0600);
	if (fd < 0)
		return -1;
	long result = checked_write_and_read(fd, steps, count);
	close(fd);
	if (!result) {
		disk_unmount(&files);
		result = disk_mount_again(&files) ?: checked_read(DISK_AFTER_REMOUNT);
	}
	int error = result < 0 ? errno : ESTALE;
	unlink(CHECKED_NAME);
	errno = error;
	return result > 0 && disk_state.may_be_unsound ? -1 : result;
}
