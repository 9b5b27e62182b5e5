#include "fuzz/corpus/costs.h"

#include <math.h>

struct call_cost {
	uint64_t runs;
	double own;
	double after; /* its part in the rest of a job's time: mostly undoing what it made */
};

struct costs {
	uint64_t jobs;
	double usual;
	uint64_t quick_jobs, slow_jobs;
	double usual_quick, usual_slow;
	double typical_call;      /* the geometric mean, which slow calls barely move */
	struct call_cost calls[]; /* by index */
};

struct costs *costs_new(const struct catalog *catalog)
{
	return g_malloc0(sizeof(struct costs) +
			 catalog_syscall_count(catalog) * sizeof(struct call_cost));
}

void costs_free(struct costs *costs)
{
	g_free(costs);
}

double costs_of_job(const struct job *job)
{
	return job->ticks - job->idle_ticks + 1;
}

static struct call_cost *cost_of(struct costs *costs, const struct job *job, size_t call)
{
	return &costs->calls[prog_syscall(job->prog, call)->index];
}

static void learn_typical_call(struct costs *costs, const struct job *job)
{
	size_t length = prog_length(job->prog);
	/* One call of each job is sample enough. */
	double ticks = length ? job->results[costs->jobs % length].ticks : 0;

	if (ticks && costs->typical_call)
		costs->typical_call *=
			pow(ticks / costs->typical_call, 1.0 / MIN(costs->jobs, COST_JOB_WINDOW));
	else if (ticks)
		costs->typical_call = ticks;
}

/*
 * The time that no call accounts for is shared out among the job's calls. Over many jobs it
 * settles on those that cause it: this is least mean squares.
 */
void costs_learn(struct costs *costs, const struct job *job)
{
	size_t length = prog_length(job->prog);
	double unexplained = costs_of_job(job);

	if (!costs_is_slow(costs, job->prog)) {
		costs->quick_jobs++;
		costs->usual_quick += (costs_of_job(job) - costs->usual_quick) /
				      MIN(costs->quick_jobs, COST_JOB_WINDOW);
	} else {
		costs->slow_jobs++;
		costs->usual_slow += (costs_of_job(job) - costs->usual_slow) /
				     MIN(costs->slow_jobs, COST_SLOW_WINDOW);
	}
	costs->jobs++;
	costs->usual += (costs_of_job(job) - costs->usual) / MIN(costs->jobs, COST_JOB_WINDOW);
	for (size_t i = 0; i < length; i++)
		unexplained -= job->results[i].ticks + cost_of(costs, job, i)->after;
	learn_typical_call(costs, job);

	for (size_t i = 0; i < length; i++) {
		struct call_cost *cost = cost_of(costs, job, i);

		if (!job->results[i].returned || ++cost->runs <= COST_COLD_RUNS)
			continue;
		double window = MIN(cost->runs - COST_COLD_RUNS, COST_CALL_WINDOW);
		cost->own += (job->results[i].ticks - cost->own) / window;
		window = MAX(window / 2, COST_AFTER_MIN_WINDOW);
		cost->after = MAX(0, cost->after + unexplained / window / length);
	}
}

double costs_usual(const struct costs *costs)
{
	return costs->usual;
}

/* What a job would take if all of its calls were quick. Where most jobs are slow, it is far less.
 */
static double quick_job(const struct costs *costs)
{
	return MIN(costs->usual, COST_QUICK_JOB * costs->typical_call) + 1;
}

struct prediction {
	double ticks;
	bool is_slow;
};

static struct prediction predict(const struct costs *costs, const struct prog *prog)
{
	double sum = 0, slowest = 0;
	unsigned leaves = 0;
	bool may_block = false; /* which shows that it is slow before its cost is known */

	for (size_t i = 0; i < prog_length(prog); i++) {
		const struct syscall *syscall = prog_syscall(prog, i);
		double ticks =
			costs->calls[syscall->index].own + costs->calls[syscall->index].after;

		sum += ticks;
		slowest = MAX(slowest, ticks);
		leaves |= syscall->leaves;
		may_block |= syscall->timeout_ms > 0;
	}

	double later = quick_job(costs) * ((leaves & WIRE_LEAVES_PROCESS ? COST_NEW_WORKER : 0) +
					   (leaves & WIRE_LEAVES_NETWORK ? COST_NETWORK : 0) +
					   (leaves & WIRE_LEAVES_PINS ? COST_IO_URING : 0));
	double setup = (slowest + later) / quick_job(costs);

	return (struct prediction){ sum + later, may_block || setup >= COST_SLOW_SETUP };
}

double costs_predict(const struct costs *costs, const struct prog *prog)
{
	struct prediction prediction = predict(costs, prog);

	/* A few slow jobs raise the mean so far that no other program would seem costly. */
	return prediction.ticks / ((prediction.is_slow ? costs->usual : costs->usual_quick) + 1);
}

double costs_predict_among_slow(const struct costs *costs, const struct prog *prog)
{
	return costs->slow_jobs ? predict(costs, prog).ticks / costs->usual_slow : 0;
}

double costs_of_call(const struct costs *costs, size_t index)
{
	return (costs->calls[index].own + costs->calls[index].after) / (costs->usual_quick + 1);
}

bool costs_is_slow(const struct costs *costs, const struct prog *prog)
{
	return predict(costs, prog).is_slow;
}
