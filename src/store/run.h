/* What a run measures its coverage on. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* One of the things that coverage depends on, as the user knows it. */
struct store_condition {
	const char *name;           /* such as "the kernel" or "module tun" */
	const char *value, *digest; /* the first is shown; either may be NULL */
};

struct store_run {
	const char *kernel, *kernel_digest, *accel, *coverage;
	bool measures;  /* false if the run has no source of coverage */
	bool continues; /* it is the one that this process began, after a pause */

	/* A digest of the focus and the watches; NULL for none. */
	const char *steering;
	const struct store_condition *conditions; /* what the two digests stand for */
	size_t condition_count;
};
