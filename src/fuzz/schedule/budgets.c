#include "fuzz/schedule/budgets.h"

/* It is paid in advance, or the ring would fill with triage before any came back. */
void triage_budget_begin_job(struct triage_budget *budget, const struct costs *costs)
{
	budget->credit -= costs_usual(costs);
}

void triage_budget_see(struct triage_budget *budget, const struct costs *costs,
		       const struct job *job, bool is_triage, double fresh_share)
{
	double usual = costs_usual(costs), ticks = costs_of_job(job);
	double limit = TRIAGE_MAX_CREDIT * (usual + ticks);
	double share = fresh_share * TRIAGE_SHARE_FRESH + (1 - fresh_share) * TRIAGE_SHARE_MUTATED;

	budget->credit += is_triage ? usual - ticks : ticks * share / (1 - share);
	budget->credit = CLAMP(budget->credit, -limit, limit);
}

bool workload_budget_allows(const struct workload_budget *budget)
{
	return budget->debt <= 0 && budget->running < WORKLOADS_AT_ONCE;
}

static void learn(struct yield *yield, const struct job *job, const unsigned *gains,
		  unsigned window)
{
	double gain = 0;

	for (size_t i = 0; i < prog_length(job->prog); i++)
		gain += gains[i];
	yield_add(yield, gain, costs_of_job(job), window);
}

void workload_budget_see_own(struct workload_budget *budget, const struct job *job,
			     const unsigned *gains)
{
	budget->debt += costs_of_job(job);
	learn(&budget->own, job, gains, WORKLOADS_WINDOW);
}

void workload_budget_see_search(struct workload_budget *budget, const struct job *job,
				const unsigned *gains)
{
	learn(&budget->search, job, gains, SEARCH_YIELD_WINDOW);

	double share = yield_share(&budget->own, &budget->search);
	share = CLAMP(share, WORKLOADS_MIN_SHARE, WORKLOADS_MAX_SHARE);
	budget->debt = MAX(0, budget->debt - costs_of_job(job) * share / (1 - share));
}
