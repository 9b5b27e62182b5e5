/* Holds a struct of the catalog against the C type that it mirrors, by asking the C compiler. */
#pragma once
#include "catalog/core/type.h"

#include <glib.h>

/*
 * Appends to @source the assertions that the struct @type lies in memory as @c_type does. Fields
 * are matched by name, except that "pad" and "padN" have no twin and "payload" follows @c_type.
 * With @is_start, @c_type may be the longer.
 */
void twin_assert(GString *source, const struct type *type, const char *c_type, bool is_start);

/* Returns the compiler's complaints about @source, which the caller frees, or NULL for none. */
char *twin_compile(const char *source, enum arch arch);
