/* Whether each call of a program conforms to its description. */
#pragma once
#include "prog/core/tree.h"

/* Sets of calls, with a bit for each. */
struct conformance {
	/*
	 * Its consts, ranges, flags, strings, lengths and conditions are as described. Each
	 * resource is one of its kind's special values, or the plain result of a call that itself
	 * conforms, under a number that nothing else can have taken since.
	 */
	uint64_t conforms;
	uint64_t bad_pointers; /* one leads nowhere, and is not an optional one's NULL */
};

struct conformance conformance_check(const struct prog *prog);
