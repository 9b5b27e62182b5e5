#include "fuzz/schedule/scheduler.h"

#include "fuzz/schedule/stored.h"
#include "fuzz/schedule/workloads.h"
#include "fuzz/search/search.h"
#include "prog/import/seeds.h"

struct scheduler {
	struct scheduler_spec spec;
	struct rng rng;
	struct costs *costs;
	struct triage *triage; /* NULL without coverage */
	struct search *search;
	struct sentinels sentinels;
	struct workloads workloads;
	struct sentinel_round *round; /* of the guest that is being served */
	GQueue retries, seeds;        /* of struct job */
	bool knows_calls;             /* the first detection is over */
	size_t set_aside;             /* stored programs */
};

/* Where a job came from, and so what is done with its result. */
struct job_source {
	struct job *(*next)(struct scheduler *s); /* returns NULL to let the next source try */
	void (*done)(struct scheduler *s, const struct job *job, enum job_fate fate);
	unsigned flags;
};

enum {
	EARLY = 1,   /* it is asked even before the kernel's calls are known */
	COUNTED = 2, /* its jobs are the campaign's programs, and their time is accounted */
	RETRIED = 4, /* a job that never began goes to another guest, and is not made anew */
};

static struct job *new_job(const struct scheduler *s, struct prog *prog)
{
	return job_new(prog, s->spec.corpus ? WIRE_TRACE_NEW : WIRE_TRACE_NONE);
}

/* Gives triage the calls of @job that show new signal, and sets their @gains. */
static void offer(struct scheduler *s, const struct job *job, struct import *import,
		  unsigned *gains)
{
	triage_offer(s->triage, job, import, gains);
	if (s->spec.hints)
		hints_learn(s->spec.hints, job, gains);
}

static struct job *seed_job(const struct scheduler *s, const struct prog *seed)
{
	struct job *job = new_job(s, prog_clone(seed));

	job->patience_us = PATIENCE_US;
	return job;
}

/* After each detection: loads the programs that can run now, and could not before. */
static void admit_programs(struct scheduler *s)
{
	const struct scheduler_spec *spec = &s->spec;
	g_autoptr(GPtrArray) workloads = spec->uses_workloads
						 ? seeds_workloads(spec->run->catalog, NULL, NULL)
						 : g_ptr_array_new();
	bool is_first = !s->knows_calls;

	s->knows_calls = true;
	if (is_first)
		sentinels_init(&s->sentinels, spec->run->catalog, enabled_calls_uses(spec->calls));
	for (size_t i = 0; is_first && i < spec->seeds->len; i++)
		g_queue_push_tail(&s->seeds, seed_job(s, spec->seeds->pdata[i]));
	for (size_t i = 0; i < workloads->len; i++)
		if (enabled_calls_admission(spec->calls, workloads->pdata[i]) == ADMISSION_NEW)
			workloads_add(&s->workloads, seed_job(s, workloads->pdata[i]), &s->rng);
	imports_retry_postponed(spec->imports);
	if (!spec->corpus)
		return;
	s->set_aside += stored_programs_load(spec->run, spec->calls, spec->corpus, s->triage,
					     spec->is_steered);
	if (is_first && s->set_aside)
		run_say(spec->run,
			"set aside %zu stored programs whose calls are not in use; they stay "
			"stored",
			s->set_aside);
	if (triage_has_stored(s->triage))
		run_say(spec->run, "measuring the stored programs on this kernel");
}

static struct job *next_sentinel(struct scheduler *s)
{
	return sentinels_next(&s->sentinels, s->round, enabled_calls_choice_table(s->spec.calls),
			      &s->rng);
}

static void sentinel_done(struct scheduler *s, const struct job *job, enum job_fate fate)
{
	if (fate != JOB_UNTOUCHED)
		sentinels_finish(&s->sentinels, job);
}

static struct job *next_retry(struct scheduler *s)
{
	return g_queue_pop_head(&s->retries);
}

static struct job *next_seed(struct scheduler *s)
{
	return g_queue_pop_head(&s->seeds);
}

/* For imports too, whose owner is their struct import. */
static void seed_done(struct scheduler *s, const struct job *job, enum job_fate fate)
{
	if (fate == JOB_FINISHED && s->triage)
		offer(s, job, job->owner, (unsigned[WIRE_MAX_CALLS]){ 0 });
	import_release(job->owner);
}

static struct job *next_detection(struct scheduler *s)
{
	return enabled_calls_next_job(s->spec.calls);
}

static void detection_done(struct scheduler *s, const struct job *job,
			   G_GNUC_UNUSED enum job_fate fate)
{
	if (enabled_calls_finish_job(s->spec.calls, job))
		admit_programs(s);
}

static struct job *next_triage(struct scheduler *s)
{
	return s->triage && triage_is_due(s->triage) ? triage_next(s->triage) : NULL;
}

static void triage_done(struct scheduler *s, const struct job *job, enum job_fate fate)
{
	(fate == JOB_FINISHED ? triage_finish : triage_abandon)(s->triage, job);
}

static struct job *next_workload(struct scheduler *s)
{
	return workloads_next(&s->workloads);
}

static void workload_done(struct scheduler *s, const struct job *job, enum job_fate fate)
{
	unsigned gains[WIRE_MAX_CALLS] = { 0 };

	if (fate == JOB_FINISHED && s->triage)
		offer(s, job, NULL, gains);
	workloads_finish(&s->workloads, job, gains);
}

static struct job *next_import(struct scheduler *s)
{
	if (!imports_count(s->spec.imports) || !rng_one_in(&s->rng, IMPORTS_ONE_IN))
		return NULL;

	struct import *import;
	struct prog *prog = imports_next(s->spec.imports, s->spec.calls, &import);
	struct job *job = prog ? new_job(s, prog) : NULL;
	if (job)
		job->owner = import;
	return job;
}

static struct job *next_search(struct scheduler *s)
{
	struct job *job = search_next(s->search, enabled_calls_choice_table(s->spec.calls));

	/* A call that is traced for comparisons has only just run, and must keep its place. */
	if (job->trace != WIRE_TRACE_COMPARISONS)
		avoided_calls_remove(s->spec.avoided, job->prog, run_seconds(s->spec.run));
	if (rng_one_in(&s->rng, PATIENT_ONE_IN))
		job->patience_us = PATIENCE_US;
	return job;
}

static void search_done(struct scheduler *s, const struct job *job, enum job_fate fate)
{
	unsigned gains[WIRE_MAX_CALLS] = { 0 };

	if (fate != JOB_FINISHED)
		return;
	if (s->triage) {
		offer(s, job, NULL, gains);
		search_learn(s->search, job, gains, enabled_calls_choice_table(s->spec.calls));
	}
	workloads_see_search(&s->workloads, job, gains);
}

/* The pipeline. The sources are asked in this order, and the first that has a job gives it. */
static const struct job_source sources[] = {
	{ next_sentinel, sentinel_done, 0 },
	{ next_retry, NULL, EARLY }, /* its jobs keep their first source */
	{ next_seed, seed_done, COUNTED | RETRIED },
	{ next_detection, detection_done, EARLY | RETRIED },
	{ next_triage, triage_done, COUNTED | RETRIED },
	{ next_workload, workload_done, COUNTED | RETRIED },
	{ next_import, seed_done, COUNTED | RETRIED },
	{ next_search, search_done, COUNTED }, /* a retry could repeat the crash */
};

struct job *scheduler_next(struct scheduler *s, struct sentinel_round *round)
{
	s->round = round;
	for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
		const struct job_source *source = &sources[i];
		struct job *job = s->knows_calls || source->flags & EARLY ? source->next(s) : NULL;

		if (job) {
			job->source = job->source ?: source;
			return job;
		}
	}
	return NULL;
}

void scheduler_finish(struct scheduler *s, struct job *job, enum job_fate fate)
{
	if (fate == JOB_UNTOUCHED && job->source->flags & RETRIED) {
		g_queue_push_tail(&s->retries, job);
		return;
	}
	enabled_calls_see(s->spec.calls, job);
	if (fate == JOB_FINISHED && scheduler_counts(job)) {
		if (s->triage)
			triage_account(s->triage, job, job->source->next == next_triage,
				       search_fresh_share(s->search));
		if (job->source->next == next_triage || job->source->next == next_search)
			search_account(s->search, job);
		costs_learn(s->costs, job);
	}
	job->source->done(s, job, fate);
	job_free(job);
}

bool scheduler_counts(const struct job *job)
{
	return job->source->flags & COUNTED;
}

struct scheduler *scheduler_new(const struct scheduler_spec *spec)
{
	struct scheduler *s = g_new0(struct scheduler, 1);

	s->spec = *spec;
	s->rng.state = spec->random_seed;
	s->costs = costs_new(spec->run->catalog);
	s->triage = spec->corpus ? triage_new(spec->corpus, s->costs) : NULL;
	s->search = search_new(spec->run->catalog,
			       &(struct strategy_input){ .rng = &s->rng,
							 .costs = s->costs,
							 .corpus = spec->corpus,
							 .hints = spec->hints,
							 .is_steered = spec->is_steered,
							 .is_watched = spec->is_watched,
							 .has_all_calls = spec->has_all_calls,
							 .injects_faults = spec->injects_faults });
	return s;
}

void scheduler_free(struct scheduler *s)
{
	if (!s)
		return;
	g_queue_clear_full(&s->retries, (GDestroyNotify)job_free);
	g_queue_clear_full(&s->seeds, (GDestroyNotify)job_free);
	sentinels_clear(&s->sentinels);
	workloads_clear(&s->workloads);
	search_free(s->search);
	triage_free(s->triage);
	costs_free(s->costs);
	g_free(s);
}

bool scheduler_has_all_stored(const struct scheduler *s)
{
	return s->knows_calls && !s->set_aside;
}

void scheduler_count_strategies(const struct scheduler *s, GArray *counts)
{
	search_count_strategies(s->search, counts);
}
