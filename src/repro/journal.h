/*
 * The trials of one attempt at a reproducer, in a file. Which trial comes next depends only on the
 * outcomes so far, so a later run can go through those without a guest, and carry on from there.
 */
#pragma once
#include "repro/replay.h"

struct journal;
typedef struct journal Journal;

/* The file need not exist. If it cannot be written, a later run only has more to do. */
struct journal *journal_open(const char *path);
void journal_free(struct journal *journal); /* accepts NULL */

/*
 * If the file's next trial was of @what, fills in as much of @outcome as reproduction goes by.
 * Otherwise it drops the rest of the file, and the caller runs the trial and adds it.
 */
bool journal_recall(struct journal *journal, const char *what, struct outcome *outcome);
void journal_add(struct journal *journal, const char *what, const struct outcome *outcome);

/* The time that the attempt has taken, in all runs. */
double journal_seconds(const struct journal *journal);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)
