/* Which function of the stack traces in a report is at fault. */
#pragma once
#include "crash/parse/kinds.h"

struct culprit {
	char *name;       /* a function, else a slab cache or a source file; or NULL */
	bool in_call;     /* the stack is that of a system call */
	bool lacks_owner; /* it is a slab object's owner, and the report has no tracks of that */
};

/* @lines end with NULL. The caller frees the name. */
struct culprit stack_blame(char *const *lines, enum kind_blame blame);
