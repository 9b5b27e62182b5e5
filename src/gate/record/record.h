/* Writes a policy that a good run would pass. */
#pragma once
#include "gate/load/session.h"

/* A load is repeated so often, to see which counts are steady. */
#define RECORD_ROUNDS 3

/* A new policy, with comments. @asked holds the options of the run. The caller frees it. */
char *record_policy(const struct policy *asked, const struct subject *subject,
		    const struct session *session);

/*
 * The policy @text of @path, with its allowlist and its budgets widened to fit the run. All else
 * stays as it is written. The caller frees it.
 */
char *record_merge(const char *text, const char *path, const struct session *session, GError **err);

/*
 * The entries that would allow the calls of @counts that @known (or NULL) does not allow. They are
 * sorted, and each maps to a comment, which may be empty. The caller unrefs it.
 */
GTree *record_entries(const struct counts *counts, const struct policy *known);

/* Appends them as the items of a block list, in column @indent. */
void record_append_entries(GTree *entries, int indent, GString *out);
