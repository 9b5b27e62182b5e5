/*
 * The steps by which the minimiser makes arguments plain. None moves or enlarges a pointee, unless
 * it changes what a condition says.
 */
#pragma once
#include "prog/core/tree.h"

/* A step: start from zeros. If its trial holds, take it again; if not, add 1 to @attempt. */
struct simplify_cursor {
	size_t call;
	size_t arg; /* 0 is the call's properties; its arguments follow in the order of a walk */
	size_t attempt;
};

/* Takes the first step from @cursor on that changes @prog. Returns false if there is none. */
bool simplify_next(struct prog *prog, struct simplify_cursor *cursor);
