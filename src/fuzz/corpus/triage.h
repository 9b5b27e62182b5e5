/*
 * Checks new signal before it joins the corpus. A call that shows new edges is run again to see
 * which of them repeat, and its program is then cut down to what those need. Many such candidates
 * are under way at once, each with one job in a guest. @costs is always what the calling thread has
 * learnt.
 */
#pragma once
#include "fuzz/corpus/corpus.h"
#include "fuzz/corpus/costs.h"
#include "fuzz/corpus/imports.h"

struct triage;

/*
 * Rough triage is for a run that finds more than it has time to check. It makes at most two trials
 * of a quick program, and adds a slow one to the corpus with none.
 */
struct triage *triage_new(struct corpus *corpus, bool is_rough);
void triage_free(struct triage *triage); /* accepts NULL */

/*
 * Looks for new signal in a finished job that was traced with WIRE_TRACE_NEW. For each call that
 * becomes a candidate, sets its entry in @gains to the weight of that signal. Each candidate holds
 * @import, which may be NULL.
 */
void triage_offer(struct triage *triage, const struct costs *costs, const struct job *job,
		  struct import *import, unsigned *gains);

/* Measures a stored program again, and then gives it to the corpus as it is. Takes @prog. */
void triage_add_stored(struct triage *triage, struct prog *prog,
		       const struct store_program *stored);
bool triage_has_stored(const struct triage *triage);

/* Whether triage_next() may have a job. */
bool triage_is_waiting(const struct triage *triage);

/* The most valuable job to run next, or NULL. Leave its owner field alone. */
struct job *triage_next(struct triage *triage);

/* Each job from triage_next() comes back to one of these, and is still the caller's to free. */
void triage_finish(struct triage *triage, const struct costs *costs, const struct job *job);
void triage_abandon(struct triage *triage, const struct job *job);
