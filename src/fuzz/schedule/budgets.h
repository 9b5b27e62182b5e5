/* How one guest's time is shared between the search, triage and the built-in workloads. */
#pragma once
#include "fuzz/corpus/costs.h"
#include "fuzz/search/yield.h"

/* Starts as all zeros. */
struct triage_budget {
	double credit; /* the guest time that triage may yet use, in ticks */
};

static inline bool triage_budget_allows(const struct triage_budget *budget)
{
	return budget->credit > 0;
}

void triage_budget_begin_job(struct triage_budget *budget, const struct costs *costs);

/*
 * For every finished program. Triage's share falls as that of fresh programs in the search rises,
 * which is @fresh_share.
 */
void triage_budget_see(struct triage_budget *budget, const struct costs *costs,
		       const struct job *job, bool is_triage, double fresh_share);

/*
 * Some workloads take seconds, so they do not go first, as the user's seeds do. They share the time
 * with the search, by what each has lately found. Starts as all zeros.
 */
struct workload_budget {
	unsigned running; /* the caller counts these */
	double debt;      /* the guest time that the search is owed, in ticks */
	struct yield own, search;
};

bool workload_budget_allows(const struct workload_budget *budget);

/* For each workload that ran, and each finished job of the search. @gains has one for each call. */
void workload_budget_see_own(struct workload_budget *budget, const struct job *job,
			     const unsigned *gains);
void workload_budget_see_search(struct workload_budget *budget, const struct job *job,
				const unsigned *gains);
