/*
 * The programs that the checks on the chosen code need: each corpus program with each of its
 * allocations failing, repeats of those that leave memory behind, and two calls in a given order.
 * They take turns with the search, in one guest's time.
 */
#pragma once
#include "fuzz/corpus/corpus.h"
#include "fuzz/corpus/costs.h"
#include "prog/generate/generate.h"
#include "wire/checks.h"

/* The scheduler sets the first three fields, and zeros the rest. */
struct check_jobs {
	unsigned checks; /* enum wire_check */
	struct corpus *corpus;
	unsigned *swept; /* corpus programs that some thread has taken; shared */

	GQueue waiting; /* of struct job */
	double credit;  /* the guest time that they may yet use, in ticks */
};

void check_jobs_clear(struct check_jobs *jobs);

/* NULL if none is due. Those that are traced may show new signal. */
struct job *check_jobs_next(struct check_jobs *jobs, const struct costs *costs,
			    const struct choice_table *table, struct rng *rng);

/* For one of its jobs that has finished. Its results may call for more. */
void check_jobs_follow(struct check_jobs *jobs, const struct job *job,
		       const struct choice_table *table, struct rng *rng);

/* For one whose guest ended before it began. */
void check_jobs_retry(struct check_jobs *jobs, const struct job *job);

/* For every finished program. */
void check_jobs_account(struct check_jobs *jobs, const struct costs *costs, const struct job *job,
			bool is_own);
