#include "fuzz/schedule/check_jobs.h"

#include "fuzz/tuning.h"
#include "prog/core/tree.h"
#include "prog/mutate/mutate.h"

#define COUNTING_NTH UINT16_MAX /* no call makes so many, so it only shows how many it made */

/* A job's owner. */
enum purpose {
	TO_RUN,
	TO_COUNT,
	TO_FAIL,
	TO_FIND_RACES,
	TO_RACE, /* in a program that kept no memory without its hold */
};

void check_jobs_clear(struct check_jobs *jobs)
{
	g_queue_clear_full(&jobs->waiting, (GDestroyNotify)job_free);
}

static struct job *new_job(struct prog *prog, enum purpose purpose)
{
	const bool is_traced = purpose == TO_FAIL || purpose == TO_FIND_RACES;
	struct job *job = job_new(prog, is_traced ? WIRE_TRACE_NEW : WIRE_TRACE_NONE);

	job->owner = GINT_TO_POINTER(purpose);
	job->finds_races = purpose == TO_FIND_RACES;
	return job;
}

void check_jobs_retry(struct check_jobs *jobs, const struct job *job)
{
	g_queue_push_tail(&jobs->waiting,
			  new_job(prog_clone(job->prog), GPOINTER_TO_INT(job->owner)));
}

static struct job *next_to_count(struct check_jobs *jobs)
{
	unsigned index = g_atomic_int_get(jobs->swept);

	if (!(jobs->checks & (WIRE_CHECK_ALLOCATIONS | WIRE_CHECK_LEAKS)) ||
	    index >= corpus_size(jobs->corpus) ||
	    !g_atomic_int_compare_and_exchange(jobs->swept, index, index + 1))
		return NULL;

	struct prog *prog = prog_clone(corpus_at(jobs->corpus, index).prog);
	for (size_t i = 0; i < prog->length && jobs->checks & WIRE_CHECK_ALLOCATIONS; i++)
		if (!prog->calls[i]->fail_nth && !prog->calls[i]->async)
			prog->calls[i]->fail_nth = COUNTING_NTH;
	return new_job(prog, TO_COUNT);
}

static struct job *next_to_find_races(struct check_jobs *jobs, const struct costs *costs,
				      const struct choice_table *table, struct rng *rng)
{
	const struct parent_request request = { rng, costs_usual(costs), SPEED_ANY };

	if (!(jobs->checks & WIRE_CHECK_RACES) || !corpus_size(jobs->corpus))
		return NULL;

	const struct prog *parent = corpus_pick(jobs->corpus, request).prog;
	return new_job(prog_mutate(parent, corpus_pick_donor(jobs->corpus, request), table, rng,
				   PROGRAM_LENGTH),
		       TO_FIND_RACES);
}

/* Each is paid for in advance, or the ring would fill with them before any came back. */
struct job *check_jobs_next(struct check_jobs *jobs, const struct costs *costs,
			    const struct choice_table *table, struct rng *rng)
{
	if (!jobs->corpus || jobs->credit <= 0)
		return NULL;

	struct job *job = g_queue_pop_head(&jobs->waiting)
				  ?: next_to_count(jobs)
					     ?: next_to_find_races(jobs, costs, table, rng);
	jobs->credit -= job ? costs_usual(costs) : 0;
	return job;
}

void check_jobs_account(struct check_jobs *jobs, const struct costs *costs, const struct job *job,
			bool is_own)
{
	const double usual = costs_usual(costs), ticks = costs_of_job(job);

	jobs->credit += is_own ? usual - ticks : ticks * CHECKS_SHARE / (1 - CHECKS_SHARE);
	jobs->credit = MIN(jobs->credit, CHECKS_MAX_CREDIT * (usual + ticks));
}

static void add_repeats(struct check_jobs *jobs, const struct prog *prog)
{
	for (int i = 0; i < CHECKS_LEAK_REPEATS; i++)
		g_queue_push_head(&jobs->waiting, new_job(prog_clone(prog), TO_RUN));
}

static void add_failures(struct check_jobs *jobs, const struct job *job,
			 const struct choice_table *table, struct rng *rng)
{
	g_autoptr(Prog) prog = prog_clone(job->prog);

	for (size_t i = 0; i < prog->length; i++)
		prog->calls[i]->fail_nth %= COUNTING_NTH;
	if (job->has_grown)
		add_repeats(jobs, prog);
	for (size_t i = 0; i < prog->length; i++) {
		const unsigned count = job->prog->calls[i]->fail_nth == COUNTING_NTH
					       ? job->results[i].checked.allocations
					       : 0;

		for (unsigned nth = 1; nth <= MIN(count, CHECKS_MAX_FAIL_NTH); nth++)
			g_queue_push_tail(
				&jobs->waiting,
				new_job(prog_with_fault(prog, i, nth, table, rng, PROGRAM_LENGTH),
					TO_FAIL));
	}
}

static void add_race(struct check_jobs *jobs, const struct job *job, size_t index, unsigned point,
		     bool with_twin)
{
	const struct call *call = job->prog->calls[index];

	/* One that blocks would keep the next waiting for its hold. */
	if (point && !call->async && !call->fail_nth && !call->syscall->forks &&
	    !job->results[index].interrupted && job->prog->length < WIRE_MAX_CALLS)
		g_queue_push_tail(&jobs->waiting,
				  new_job(prog_with_hold(job->prog, index, point, with_twin),
					  job->has_grown ? TO_RUN : TO_RACE));
}

void check_jobs_follow(struct check_jobs *jobs, const struct job *job,
		       const struct choice_table *table, struct rng *rng)
{
	const enum purpose purpose = GPOINTER_TO_INT(job->owner);

	if (purpose == TO_COUNT)
		add_failures(jobs, job, table, rng);
	if ((purpose == TO_FAIL || purpose == TO_RACE) && job->has_grown)
		add_repeats(jobs, job->prog);
	for (size_t i = 0; purpose == TO_FIND_RACES && i < job->prog->length; i++) {
		add_race(jobs, job, i, job->results[i].checked.hold_for_twin, true);
		if (i)
			add_race(jobs, job, i - 1, job->results[i].checked.hold_previous, false);
	}
}
