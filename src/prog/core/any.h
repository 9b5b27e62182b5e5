/*
 * syzkaller's `ANY=`: a pointee that is a list of bytes and results, whatever the type of its
 * pointer says.
 */
#pragma once
#include "prog/core/tree.h"

extern const struct type any_type;

static inline bool arg_is_any(const struct arg *arg)
{
	return arg->type == &any_type;
}
