/*
 * Finds a field of a struct by the name that the kernel's source uses. Some such names are macros,
 * which BTF lacks: sk_state is __sk_common.skc_state. So where a struct has other fields named
 * PREFIX_*, PREFIX_rest also stands for the only X_rest of the structs that it starts with.
 */
#pragma once
#include "watch/btf/types.h"

/* @type is a struct or a union. On failure, sets a FAILURE_INPUT with the nearest name. */
bool member_find(struct type type, const char *name, struct type_member *member, GError **err);
