/* Tries each reproducer of a campaign on the --base, and so finds the crashes that are not new. */
#pragma once
#include "fuzz/crashes/known_crashes.h"
#include "fuzz/run.h"
#include "repro/base.h"

/* All of it is borrowed. */
struct base_trials {
	struct run *run;
	struct known_crashes *known;
	struct base *base;  /* NULL if there is none; nothing is then pending or on it */
	bool reproduces;    /* this run makes reproducers */
	bool stops_fuzzing; /* at the first crash that turns out not to be on the base */
};

/* Boots the base, and works until the run stops. @changes is as in base_plan(). Call it unlocked.
 */
void base_trials_run(const struct base_trials *trials, const GArray *changes);

/* Whether a crash has yet to get its verdict; with @only_hit, one that this run has met. Locked. */
bool base_trials_are_pending(const struct base_trials *trials, bool only_hit);

/* How often this run has met crashes that are on the base. Call it once the run has stopped. */
uint64_t base_trials_hits_on_base(const struct base_trials *trials);
