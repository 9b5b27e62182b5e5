/* The programs that a campaign starts from: the user's own, and the built-in workloads. */
#pragma once
#include "prog/select/selection.h"
#include "prog/text/text.h"

/*
 * The programs in @paths, which may be NULL: files of text, folders of them, and syzkaller's
 * logs and corpus.db. Those that are for another catalog go to @skipped. It is a FAILURE_INPUT if
 * the paths give no program at all. The array frees its programs.
 */
GPtrArray *seeds_read(const struct catalog *catalog, const char *const *paths,
		      struct skipped *skipped, GError **err);

/*
 * The workloads whose calls are all in use, in an array that frees them; with no @uses, all of
 * them. Their names are added to @names, which must free them, unless that is NULL.
 */
GPtrArray *seeds_workloads(const struct catalog *catalog, const enum call_use *uses,
			   GPtrArray *names);
