#include "fuzz/schedule/workloads.h"

#include "fuzz/corpus/costs.h"

void workloads_clear(struct workloads *workloads)
{
	g_queue_clear_full(&workloads->jobs, (GDestroyNotify)job_free);
}

void workloads_add(struct workloads *workloads, struct job *job, struct rng *rng)
{
	g_queue_push_nth(&workloads->jobs, job, rng_below(rng, workloads->jobs.length + 1));
}

struct job *workloads_next(struct workloads *workloads)
{
	if (!workloads->jobs.length || workloads->debt > 0 ||
	    workloads->running == WORKLOADS_AT_ONCE)
		return NULL;
	workloads->running++;
	return g_queue_pop_head(&workloads->jobs);
}

static void learn(struct workloads_yield *yield, const struct job *job, const unsigned *gains,
		  unsigned window)
{
	double gain = 0;

	for (size_t i = 0; i < prog_length(job->prog); i++)
		gain += gains[i];
	average_add(&yield->gain, gain, window);
	average_add(&yield->ticks, costs_of_job(job), window);
}

void workloads_finish(struct workloads *workloads, const struct job *job, const unsigned *gains)
{
	workloads->running--;
	workloads->debt += costs_of_job(job);
	learn(&workloads->own, job, gains, WORKLOADS_WINDOW);
}

/* Squared, as for the strategies, so that the better one gets most. */
static double merit(const struct workloads_yield *yield)
{
	double rate = yield->gain.value / (yield->ticks.value + 1);

	return rate * rate + G_MINFLOAT;
}

void workloads_see_search(struct workloads *workloads, const struct job *job, const unsigned *gains)
{
	learn(&workloads->search, job, gains, SEARCH_YIELD_WINDOW);

	double share =
		merit(&workloads->own) / (merit(&workloads->own) + merit(&workloads->search));
	share = CLAMP(share, WORKLOADS_MIN_SHARE, WORKLOADS_MAX_SHARE);
	workloads->debt = MAX(0, workloads->debt - costs_of_job(job) * share / (1 - share));
}
