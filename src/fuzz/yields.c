#include "fuzz/yields.h"

#include "fuzz/costs.h"

#include <math.h>

/* In runs of the call, and in jobs of the origin. */
#define CALL_WINDOW 48
#define ORIGIN_WINDOW 512

/* A call that finds nothing may still set the stage for one that does. */
#define LEAST_FAVOUR 0.15
#define FIRST_FAVOUR 4
#define MOST_FAVOUR 8

/* The mean of the latest values, of which the first is given. */
struct average {
	double value;
	unsigned count;
};

struct yields {
	struct average found[ORIGIN_COUNT], ticks[ORIGIN_COUNT];
	uint64_t all_found[ORIGIN_COUNT];
	double all_ticks[ORIGIN_COUNT], total_ticks;
	struct average any_call, *calls;
	double *favour;
	bool *has_succeeded;
};

static void average_add(struct average *average, double value, unsigned window)
{
	average->count = MIN(average->count + 1, window);
	average->value += (value - average->value) / (average->count + 1);
}

struct yields *yields_new(const struct catalog *catalog)
{
	struct yields *yields = g_new0(struct yields, 1);
	size_t count = catalog_syscall_count(catalog);

	yields->calls = g_new0(struct average, count);
	yields->favour = g_new(double, count);
	yields->has_succeeded = g_new0(bool, count);
	for (size_t i = 0; i < count; i++)
		yields->calls[i].value = yields->favour[i] = FIRST_FAVOUR;
	return yields;
}

void yields_free(struct yields *yields)
{
	if (!yields)
		return;
	g_free(yields->calls);
	g_free(yields->favour);
	g_free(yields->has_succeeded);
	g_free(yields);
}

void yields_learn(struct yields *yields, const struct job *job, enum origin origin,
		  const unsigned *news)
{
	double found = 0;

	for (size_t i = 0; i < prog_length(job->prog); i++) {
		size_t call = prog_syscall(job->prog, i)->index;
		/* Damped, or one large find would outweigh many small ones for a long time. */
		double worth = sqrt(news[i]);

		found += worth;
		yields->all_found[origin] += news[i];
		yields->has_succeeded[call] |=
			job->results[i].returned && job->results[i].value >= 0;
		average_add(&yields->any_call, worth, 8 * ORIGIN_WINDOW);
		average_add(&yields->calls[call], worth / (yields->any_call.value + 1e-6),
			    CALL_WINDOW);
		yields->favour[call] = MIN(LEAST_FAVOUR + yields->calls[call].value, MOST_FAVOUR);
	}
	average_add(&yields->found[origin], found, ORIGIN_WINDOW);
	average_add(&yields->ticks[origin], costs_of_job(job), ORIGIN_WINDOW);
	yields->all_ticks[origin] += costs_of_job(job);
	yields->total_ticks += costs_of_job(job);
}

const double *yields_favour(const struct yields *yields)
{
	return yields->favour;
}

bool yields_has_succeeded(const struct yields *yields, size_t call)
{
	return yields->has_succeeded[call];
}

double yields_rate(const struct yields *yields, enum origin origin)
{
	return yields->found[origin].value / (yields->ticks[origin].value + 1);
}

uint64_t yields_found(const struct yields *yields, enum origin origin)
{
	return yields->all_found[origin];
}

double yields_time_share(const struct yields *yields, enum origin origin)
{
	return yields->all_ticks[origin] / (yields->total_ticks + 1);
}
