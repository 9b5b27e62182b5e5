/* The calls that do the same as another, from policies/siblings.yaml. */
#pragma once
#include "gate/calls/condition.h"

/* A denial of @of covers @call. */
struct sibling {
	const char *call, *of;
	const char *when;            /* NULL if it always does; else such as "of a process" */
	struct condition *condition; /* then, what such a call must meet to be let through */
};

/* Each struct sibling that has this call, which may be NULL. It is never freed. */
const GArray *siblings_of(const char *call);

/* Whether io_uring can do the work of @call. */
bool siblings_in_io_uring(const char *call);
