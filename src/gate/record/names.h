/* Turns the paths that a run changed into the paths and globs that a policy should list. */
#pragma once
#include <glib.h>

/*
 * @path as the policy file @policy would name it, in any checkout and for any user: from its
 * folder, from ~ or from $TMPDIR. The caller frees it.
 */
char *names_relate(const char *path, const char *policy);

/*
 * The fewest paths and globs that cover the absolute paths @first and @second, which are those of
 * two runs, and those that later runs will make up. @second may be NULL. The result is sorted, and
 * the caller unrefs it.
 */
GPtrArray *names_generalise(const GPtrArray *first, const GPtrArray *second, const char *policy);
