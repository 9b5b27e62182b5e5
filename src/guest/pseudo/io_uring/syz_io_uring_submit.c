#include "guest/pseudo/io_uring/uring.h"
#include "guest/pseudo/pseudo.h"

/* Takes (params, rings, requests, request), or only the last three. Queues the request. */
long syz_io_uring_submit(const long *args)
{
	const long *own = args[3] ? args + 1 : args;
	const struct uring *uring = uring_find(own[0]);

	if (!uring)
		return -1;

	uint32_t *tail = uring_word(uring, uring->params.sq.tail);
	const uint32_t index = *tail % uring->params.sq_entries;

	if (!pseudo_can_reach((long)uring->sqes, 1, false) ||
	    pseudo_read(uring->sqes + index * uring->sqe_size, own[2], uring->sqe_size))
		return -1;
	if (!(uring->params.flags & URING_NO_SQARRAY))
		uring_word(uring, uring->params.sq.array)[index] = index;
	__atomic_store_n(tail, *tail + 1, __ATOMIC_RELEASE);
	return 0;
}
