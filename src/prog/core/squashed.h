/*
 * syzkaller's `ANY=`: a pointee that is a list of bytes and results, whatever the type of its
 * pointer says.
 */
#pragma once
#include "prog/core/tree.h"

extern const struct type squashed_type;

static inline bool arg_is_squashed(const struct arg *arg)
{
	return arg->type == &squashed_type;
}
