/* Whether each call of a program keeps to the terms of its description. */
#pragma once
#include "prog/core/tree.h"

/* Sets of calls, with a bit for each. */
struct terms {
	/*
	 * Its consts, ranges, flags, strings and lengths are as described. Each resource is one of
	 * its kind's special values, or the plain result of a call that kept to its own terms,
	 * under a number that nothing else can have taken since.
	 */
	uint64_t kept;
	uint64_t bad_pointers; /* one leads nowhere, and is not an optional one's NULL */
};

struct terms terms_review(const struct prog *prog);
