/* Looks up the names of types and constants in an expression. Failures are FAILURE_INPUT. */
#pragma once
#include "watch/btf/types.h"

/*
 * @name is as in a cast, without stars: "u8", "unsigned long", "struct sock". An enum may also be
 * named by any of its enumerators, since many have no name of their own.
 */
bool naming_find_type(struct type context, const char *name, struct type *type, GError **err);

enum types_found naming_find_constant(struct type context, const char *name, uint64_t *value);
