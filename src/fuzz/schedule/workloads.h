/*
 * The built-in workloads that have yet to run. Some take seconds, so they do not go first, as the
 * user's seeds do: they share the guest's time with the search, by what each has lately found.
 */
#pragma once
#include "base/rng.h"
#include "fuzz/search/average.h"
#include "vm/transport/job.h"

/* Zeros are an empty one. */
struct workloads {
	GQueue jobs;
	unsigned running;
	double debt; /* the guest time that the search is owed, in ticks */
	struct workloads_yield {
		struct average gain, ticks;
	} own, search;
};

void workloads_clear(struct workloads *workloads);

/* Takes @job, at a random place, so that no subsystem is always the last. */
void workloads_add(struct workloads *workloads, struct job *job, struct rng *rng);

/* NULL if it is not their turn. */
struct job *workloads_next(struct workloads *workloads);

/* For each job of theirs, and each finished one of the search. @gains has one for each call. */
void workloads_finish(struct workloads *workloads, const struct job *job, const unsigned *gains);
void workloads_see_search(struct workloads *workloads, const struct job *job,
			  const unsigned *gains);
