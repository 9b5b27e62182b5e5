#include "guest/pseudo/io_uring/uring.h"

#include "guest/pseudo/at_end.h"
#include "guest/pseudo/pseudo.h"

#include <sys/mman.h>

#define URING_ROOM 16
#define URING_SQES_OFFSET 0x10000000

static struct uring uring_table[URING_ROOM];
static unsigned uring_count;

/* A mapping keeps its ring alive. */
static void uring_unmap_all(void)
{
	for (struct uring *uring = uring_table; uring < uring_table + URING_ROOM; uring++) {
		if (uring->rings)
			munmap(uring->rings, uring->rings_size);
		if (uring->sqes)
			munmap(uring->sqes, uring->sqes_size);
		uring->rings = uring->sqes = NULL;
	}
	uring_count = 0;
}

static char *uring_map_part(int fd, size_t size, off_t offset)
{
	void *start =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd, offset);

	return start == MAP_FAILED ? NULL : start;
}

const struct uring *uring_map(int fd, const struct uring_params *params)
{
	const unsigned index = __atomic_fetch_add(&uring_count, 1, __ATOMIC_RELAXED);

	if (index >= URING_ROOM) {
		errno = ENOMEM;
		return NULL;
	}
	pseudo_at_end(uring_unmap_all);

	struct uring *uring = &uring_table[index];
	uring->params = *params;
	uring->sqe_size = params->flags & URING_SQE128 ? 128 : 64;
	uring->cqe_size = params->flags & URING_CQE32 ? 32 : 16;
	uring->sqes_size = params->sq_entries * uring->sqe_size;
	/* Both rings are in one mapping, which ends with the array of indexes if there is one. */
	uring->rings_size = params->flags & URING_NO_SQARRAY
				    ? params->cq.cqes + params->cq_entries * uring->cqe_size
				    : params->sq.array + params->sq_entries * sizeof(uint32_t);
	uring->sqes = uring_map_part(fd, uring->sqes_size, URING_SQES_OFFSET);
	uring->rings = uring->sqes ? uring_map_part(fd, uring->rings_size, 0) : NULL;
	return uring->rings ? uring : NULL;
}

const struct uring *uring_find(long address)
{
	for (struct uring *uring = uring_table; uring < uring_table + URING_ROOM; uring++)
		if (address && (long)uring->rings == address)
			return pseudo_can_reach(address, 1, false) ? uring : NULL;
	errno = EINVAL;
	return NULL;
}
