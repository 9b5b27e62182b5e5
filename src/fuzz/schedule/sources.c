#include "fuzz/schedule/sources.h"

#include "fuzz/corpus/triage.h"
#include "fuzz/schedule/stored.h"
#include "prog/import/seeds.h"

static struct job *new_job(const struct scheduler *s, struct prog *prog)
{
	return job_new(prog, s->spec.corpus ? WIRE_TRACE_NEW : WIRE_TRACE_NONE);
}

/* With the lock. Gives triage the calls of @job that show new signal, and sets their @gains. */
static void offer(struct local_scheduler *local, const struct job *job, struct import *import,
		  unsigned *gains)
{
	if (local->shared->triage)
		triage_offer(local->shared->triage, local->costs, job, import, gains);
}

static void learn_hints(struct local_scheduler *local, const struct job *job, const unsigned *gains)
{
	if (local->hints)
		hints_learn(local->hints, job, gains);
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
	avoided_calls_set_enabled(spec->avoided, enabled_calls_count(spec->calls));
	for (size_t i = 0; is_first && i < spec->seeds->len; i++)
		g_queue_push_tail(&s->seeds, seed_job(s, spec->seeds->pdata[i]));
	/* In a random order, so that no subsystem is always the last. */
	for (size_t i = 0; i < workloads->len; i++)
		if (enabled_calls_admission(spec->calls, workloads->pdata[i]) == ADMISSION_NEW)
			g_queue_push_nth(&s->workloads, seed_job(s, workloads->pdata[i]),
					 rng_below(&s->rng, s->workloads.length + 1));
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

static struct job *next_sentinel(struct local_scheduler *local)
{
	return sentinels_next(&local->sentinels, local->choice_table, &local->rng);
}

static void sentinel_done(struct local_scheduler *local, const struct job *job, enum job_fate fate)
{
	if (fate != JOB_UNTOUCHED)
		sentinels_finish(&local->sentinels, job);
}

static bool has_retries(const struct scheduler *s)
{
	return s->retries.length;
}

static struct job *next_retry(struct local_scheduler *local)
{
	return g_queue_pop_head(&local->shared->retries);
}

static bool has_seeds(const struct scheduler *s)
{
	return s->seeds.length;
}

static struct job *next_seed(struct local_scheduler *local)
{
	return g_queue_pop_head(&local->shared->seeds);
}

/* For imports too, whose owner is their struct import. */
static void seed_done(struct local_scheduler *local, const struct job *job, enum job_fate fate)
{
	unsigned gains[WIRE_MAX_CALLS] = { 0 };

	if (fate == JOB_FINISHED)
		offer(local, job, job->owner, gains);
	learn_hints(local, job, gains);
	import_release(job->owner);
}

static bool is_detecting(const struct scheduler *s)
{
	return enabled_calls_are_detecting(s->spec.calls);
}

static struct job *next_detection(struct local_scheduler *local)
{
	return enabled_calls_next_job(local->shared->spec.calls);
}

static void detection_done(struct local_scheduler *local, const struct job *job,
			   G_GNUC_UNUSED enum job_fate fate)
{
	if (enabled_calls_finish_job(local->shared->spec.calls, job))
		admit_programs(local->shared);
}

static bool has_triage(const struct scheduler *s)
{
	return s->triage && triage_is_waiting(s->triage);
}

/* Until the stored programs are measured, all that the search found would look new. */
static bool triage_is_due(struct local_scheduler *local)
{
	return triage_budget_allows(&local->triage_budget) || local->measures_stored;
}

static struct job *next_triage(struct local_scheduler *local)
{
	struct job *job = triage_next(local->shared->triage);

	if (job)
		triage_budget_begin_job(&local->triage_budget, local->costs);
	return job;
}

static void triage_done(struct local_scheduler *local, const struct job *job, enum job_fate fate)
{
	if (fate == JOB_FINISHED)
		triage_finish(local->shared->triage, local->costs, job);
	else
		triage_abandon(local->shared->triage, job);
}

static bool has_workloads(const struct scheduler *s)
{
	return s->workloads.length;
}

static bool workload_is_due(struct local_scheduler *local)
{
	return workload_budget_allows(&local->workload_budget);
}

static struct job *next_workload(struct local_scheduler *local)
{
	struct job *job = g_queue_pop_head(&local->shared->workloads);

	local->workload_budget.running += job != NULL;
	return job;
}

static void workload_done(struct local_scheduler *local, const struct job *job, enum job_fate fate)
{
	unsigned gains[WIRE_MAX_CALLS] = { 0 };

	local->workload_budget.running--;
	if (fate == JOB_UNTOUCHED) {
		g_queue_push_head(&local->shared->workloads, seed_job(local->shared, job->prog));
		return;
	}
	if (fate == JOB_FINISHED)
		offer(local, job, NULL, gains);
	learn_hints(local, job, gains);
	workload_budget_see_own(&local->workload_budget, job, gains);
}

static bool has_imports(const struct scheduler *s)
{
	return imports_count(s->spec.imports);
}

static bool import_is_due(struct local_scheduler *local)
{
	return rng_one_in(&local->rng, IMPORTS_ONE_IN);
}

static struct job *next_import(struct local_scheduler *local)
{
	const struct scheduler *s = local->shared;
	struct import *import;
	struct prog *prog = imports_next(s->spec.imports, s->spec.calls, &import);
	struct job *job = prog ? new_job(s, prog) : NULL;

	if (job)
		job->owner = import;
	return job;
}

static struct job *next_reload(struct local_scheduler *local)
{
	const struct scheduler_spec *spec = &local->shared->spec;

	return reloads_next(&local->reloads, &spec->reloads, local->choice_table, &local->rng,
			    run_seconds(spec->run));
}

static void reload_done(struct local_scheduler *local, const struct job *job, enum job_fate fate)
{
	if (fate == JOB_FINISHED)
		reloads_see(&local->reloads, job);
	else if (fate == JOB_UNTOUCHED)
		reloads_retry(&local->reloads, job);
}

static struct job *next_check(struct local_scheduler *local)
{
	const struct scheduler_spec *spec = &local->shared->spec;
	struct job *job =
		check_jobs_next(&local->check_jobs, local->costs, local->choice_table, &local->rng);

	if (job)
		avoided_calls_remove(spec->avoided, job->prog, run_seconds(spec->run));
	return job;
}

static void check_done(struct local_scheduler *local, const struct job *job, enum job_fate fate)
{
	unsigned gains[WIRE_MAX_CALLS] = { 0 };

	if (fate == JOB_UNTOUCHED)
		check_jobs_retry(&local->check_jobs, job);
	if (fate != JOB_FINISHED)
		return;
	check_jobs_follow(&local->check_jobs, job, local->choice_table, &local->rng);
	if (job->edges->len) {
		RUN_LOCKED(local->shared->spec.run);
		offer(local, job, NULL, gains);
		scheduler_refresh(local);
	}
}

static struct job *next_search(struct local_scheduler *local)
{
	const struct scheduler_spec *spec = &local->shared->spec;
	struct job *job = search_next(local->search, local->choice_table);

	/* A call that is traced for comparisons has only just run, and must keep its place. */
	if (job->trace != WIRE_TRACE_COMPARISONS)
		avoided_calls_remove(spec->avoided, job->prog, run_seconds(spec->run));
	if (rng_one_in(&local->rng, PATIENT_ONE_IN))
		job->patience_us = PATIENCE_US;
	return job;
}

static void search_done(struct local_scheduler *local, const struct job *job, enum job_fate fate)
{
	unsigned gains[WIRE_MAX_CALLS] = { 0 };

	search_end_job(local->search, job);
	if (fate != JOB_FINISHED)
		return;
	if (job->edges->len) {
		RUN_LOCKED(local->shared->spec.run);
		offer(local, job, NULL, gains);
		scheduler_refresh(local);
	}
	learn_hints(local, job, gains);
	if (local->shared->triage)
		search_learn(local->search, job, gains, local->choice_table);
	workload_budget_see_search(&local->workload_budget, job, gains);
}

const struct job_source job_sources[] = {
	{ NULL, NULL, next_sentinel, sentinel_done, 0 },
	{ has_retries, NULL, next_retry, NULL,
	  SOURCE_EARLY }, /* its jobs keep their first source */
	{ has_seeds, NULL, next_seed, seed_done, SOURCE_COUNTED | SOURCE_RETRIED },
	{ is_detecting, NULL, next_detection, detection_done, SOURCE_EARLY | SOURCE_RETRIED },
	{ has_triage, triage_is_due, next_triage, triage_done,
	  SOURCE_COUNTED | SOURCE_RETRIED | SOURCE_TRIAGE | SOURCE_SEARCHES },
	{ has_workloads, workload_is_due, next_workload, workload_done, SOURCE_COUNTED },
	{ has_imports, import_is_due, next_import, seed_done, SOURCE_COUNTED | SOURCE_RETRIED },
	{ NULL, NULL, next_reload, reload_done, SOURCE_COUNTED },
	{ NULL, NULL, next_check, check_done, SOURCE_COUNTED | SOURCE_CHECKS },
	/* A retry could repeat the crash. */
	{ NULL, NULL, next_search, search_done, SOURCE_COUNTED | SOURCE_SEARCHES },
	{ 0 },
};
