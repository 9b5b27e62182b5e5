#include "guest/pseudo/io_uring/uring.h"
#include "guest/pseudo/pseudo.h"

/*
 * Takes (params, rings), or only the rings. Removes the oldest completion. Descriptions mark a
 * request that opens a file by its user_data, and for such a one this returns the descriptor.
 */
long syz_io_uring_complete(const long *args)
{
	const struct uring *uring = uring_find(args[1] ?: args[0]);
	struct {
		uint64_t user_data;
		int32_t result;
	} done;

	if (!uring)
		return -1;

	const struct uring_params *params = &uring->params;
	uint32_t *head = uring_word(uring, params->cq.head);

	if (*head == __atomic_load_n(uring_word(uring, params->cq.tail), __ATOMIC_ACQUIRE)) {
		errno = EAGAIN;
		return -1;
	}
	memcpy(&done, uring->rings + params->cq.cqes + *head % params->cq_entries * uring->cqe_size,
	       sizeof(done));
	__atomic_store_n(head, *head + 1, __ATOMIC_RELEASE);

	/* The mark may be on any request, and the descriptors from 64 on are the worker's own. */
	if ((done.user_data == 0x12345 || done.user_data == 0x23456) && (uint32_t)done.result < 64)
		return done.result;
	errno = done.result < 0 && done.result >= -EHWPOISON ? -done.result : EBADF;
	return -1;
}
