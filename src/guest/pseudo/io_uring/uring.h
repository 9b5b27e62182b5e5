/* The io_uring rings that a program has mapped. They are unmapped after it. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define URING_SQE128 (1u << 10)
#define URING_CQE32 (1u << 11)
#define URING_NO_SQARRAY (1u << 16)

/* struct io_uring_params. @sq and @cq hold offsets into the rings. */
struct uring_params {
	uint32_t sq_entries, cq_entries, flags, other[7];
	struct {
		uint32_t head, tail, other[4], array, rest[3];
	} sq;
	struct {
		uint32_t head, tail, other[3], cqes, rest[4];
	} cq;
};

struct uring {
	struct uring_params params;
	char *rings, *sqes;
	size_t rings_size, sqes_size, sqe_size, cqe_size;
};

/* Maps the rings of @fd, for which the kernel has filled in @params. Returns NULL, with errno. */
const struct uring *uring_map(int fd, const struct uring_params *params);

/* The one whose @rings are at @address, and are still mapped. Returns NULL, with errno. */
const struct uring *uring_find(long address);

__attribute__((unused)) static inline uint32_t *uring_word(const struct uring *uring,
							   uint32_t offset)
{
	return (uint32_t *)(uring->rings + offset);
}
