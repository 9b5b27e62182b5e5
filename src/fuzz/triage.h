/*
 * The way into the corpus. A call that shows new edges is run again to see which of them repeat,
 * and its program is then cut down to what those need. Many such candidates are under way at
 * once, each with one job in a guest.
 */
#pragma once
#include "fuzz/corpus.h"
#include "fuzz/costs.h"
#include "fuzz/foreign.h"

struct triage;

/* @filter is the one that @corpus has. */
struct triage *triage_new(struct corpus *corpus, uint8_t *filter, const struct costs *costs);
void triage_free(struct triage *triage); /* accepts NULL */

/*
 * Looks for news in a finished job that was traced with WIRE_TRACE_NEW. For each call that becomes
 * a candidate, sets its entry in @worths to the worth of its news. Each holds @source, which may be
 * NULL.
 */
void triage_offer(struct triage *triage, const struct job *job, struct foreign_program *source,
		  unsigned *worths);

/* Measures a stored program again, and then gives it to the corpus as it is. Takes @prog. */
void triage_add_stored(struct triage *triage, struct prog *prog,
		       const struct store_program *stored);
bool triage_has_stored(const struct triage *triage);

/* The most valuable job to run next, or NULL. Its owner is ours. */
struct job *triage_next(struct triage *triage);

/* Each job from triage_next() comes back to one of these, and is still the caller's to free. */
void triage_finish(struct triage *triage, const struct job *job);
void triage_abandon(struct triage *triage, const struct job *job);
