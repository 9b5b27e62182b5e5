/*
 * What --base names: the kernel and the modules as they were before a change. A crash that comes
 * there too is not the change's fault. One thread at a time may use it.
 */
#pragma once
#include "catalog/catalog.h"
#include "focus/changed_line.h"
#include "vm/machine.h"

struct base;

/*
 * @paths ends with NULL, and has at most one kernel and any module files. What it lacks is as in
 * @tested, which it borrows. Starts no guest.
 */
struct base *base_open(char *const *paths, const struct machine *tested, progress_printer *progress,
		       GError **err);
void base_free(struct base *base); /* accepts NULL */

/*
 * Chooses its modules, once the tested machine has settled. No binary that has the @changes (of
 * struct changed_line, or NULL) may be part of it. What the user should know is appended to @notes,
 * which frees its strings. The second boots it. If either fails, so does base_try().
 */
bool base_plan(struct base *base, const GArray *changes, GPtrArray *notes, GError **err);
bool base_boot(struct base *base, GError **err);

/* Starts as all zeros. */
struct base_verdict {
	bool has_crash;
	char *other_title; /* of a crash that came in its place, or NULL; the caller frees it */
};

/* Runs the reproducer of @folder there. Fails if that cannot be done, or proves nothing. */
bool base_try(struct base *base, const struct catalog *catalog, const char *folder,
	      struct base_verdict *verdict, GError **err);
