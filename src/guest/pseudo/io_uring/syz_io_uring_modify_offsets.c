#include "guest/pseudo/io_uring/uring.h"
#include "guest/pseudo/pseudo.h"

/*
 * Takes (params, rings, field, value). Sets the word of the rings whose offset the kernel gave at
 * byte `field` of the params, such as a head, a tail or the flags.
 */
long syz_io_uring_modify_offsets(const long *args)
{
	const struct uring *uring = uring_find(args[1]);
	const size_t field = args[2];
	uint32_t offset = UINT32_MAX;

	if (!uring)
		return -1;
	if (field <= sizeof(uring->params) - sizeof(offset))
		memcpy(&offset, (const char *)&uring->params + field, sizeof(offset));
	if (offset > uring->rings_size - sizeof(offset) || offset % sizeof(offset)) {
		errno = EINVAL;
		return -1;
	}
	*uring_word(uring, offset) = args[3];
	return 0;
}
