/* Finds and reads the descriptions that a user names, with their constants. */
#pragma once
#include "catalog/core/type.h"

#include <glib.h>
#include <stdbool.h>

/*
 * Appends the path of each file to @names and its text to @texts; both must free with g_free().
 * A file that @paths lead to twice is read once.
 */
bool files_read(enum arch arch, const char *const *paths, GPtrArray *names, GPtrArray *texts,
		GError **err);
