/* Turns a crash folder's recent programs into a small reproducer, verified in clean guests. */
#pragma once
#include "crash/parse/report.h"
#include "repro/journal.h"

/* Starts as all zeros. At most one of the two is set. */
struct reproduction {
	struct script *script; /* the reproducer */
	struct report *owned;  /* the folder's slab report again, with the object's owner */
};
typedef struct reproduction Reproduction;

void reproduction_clear(struct reproduction *found);

/*
 * Writes repro.log in @folder, last; and before it repro.c and repro.prog, if the crash came again.
 * Its guests are those of @base, which has settled, with the modules that the folder adds. A
 * failure, such as FAILURE_CANCELLED, leaves the job undone; a later call with the same @journal
 * goes on from there.
 *
 * It writes nothing if it learns the owner, since the folder must be retitled first. With
 * @only_if_quick it tries just the program that was running, and writes nothing if that fails.
 */
bool reproduce(struct machine *base, const struct catalog *catalog, const char *folder,
	       bool only_if_quick, struct journal *journal, struct reproduction *found,
	       GError **err);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reproduction, reproduction_clear)
