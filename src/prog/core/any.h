/*
 * syzkaller's `ANY=`: a pointee that is a list of bytes and results, whatever the type of its
 * pointer says.
 */
#pragma once
#include "prog/core/tree.h"

extern const struct type any_type;

/* The kind of each ANYRES, which takes a result of any kind. No catalog lists it. */
extern const struct resource any_resource;

static inline bool type_is_any_result(const struct type *type)
{
	return type->kind == TYPE_RESOURCE && type->resource == &any_resource;
}

static inline bool arg_is_any(const struct arg *arg)
{
	return arg->type == &any_type;
}

/* The kind of result that can replace one of kind @old, which may be NULL, in a @type; or NULL. */
static inline const struct resource *type_wanted_kind(const struct type *type,
						      const struct resource *old)
{
	if (type_is_any_result(type))
		return old;
	return type->kind == TYPE_RESOURCE ? type->resource : NULL;
}
