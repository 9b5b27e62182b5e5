#include "fuzz/schedule/scheduler.h"

#include "fuzz/corpus/triage.h"
#include "fuzz/schedule/sources.h"

static void local_free(void *data)
{
	struct local_scheduler *local = data;

	sentinels_clear(&local->sentinels);
	check_jobs_clear(&local->check_jobs);
	search_free(local->search);
	hints_free(local->hints);
	costs_free(local->costs);
	choice_table_free(local->choice_table);
	g_free(local);
}

struct scheduler *scheduler_new(const struct scheduler_spec *spec)
{
	struct scheduler *s = g_new0(struct scheduler, 1);

	s->spec = *spec;
	s->rng.state = spec->random_seed;
	s->triage = spec->corpus ? triage_new(spec->corpus, spec->is_broad) : NULL;
	s->locals = g_ptr_array_new_with_free_func(local_free);
	return s;
}

void scheduler_free(struct scheduler *s)
{
	if (!s)
		return;
	g_queue_clear_full(&s->retries, (GDestroyNotify)job_free);
	g_queue_clear_full(&s->seeds, (GDestroyNotify)job_free);
	g_queue_clear_full(&s->workloads, (GDestroyNotify)job_free);
	g_ptr_array_unref(s->locals);
	triage_free(s->triage);
	g_free(s);
}

struct local_scheduler *scheduler_add_local(struct scheduler *s)
{
	const struct scheduler_spec *spec = &s->spec;
	struct local_scheduler *local = g_new0(struct local_scheduler, 1);

	local->shared = s;
	local->rng.state = rng_next(&s->rng);
	local->costs = costs_new(spec->run->catalog);
	local->check_jobs = (struct check_jobs){ spec->checks, spec->corpus, .swept = &s->swept };
	local->hints = spec->has_comparisons ? hints_new() : NULL;
	local->search =
		search_new(spec->run->catalog,
			   &(struct strategy_input){ .rng = &local->rng,
						     .costs = local->costs,
						     .corpus = spec->corpus,
						     .hints = local->hints,
						     .is_steered = spec->is_steered,
						     .is_watched = spec->is_watched,
						     .is_broad = spec->is_broad,
						     .injects_faults = spec->injects_faults });
	g_ptr_array_add(s->locals, local);
	return local;
}

void scheduler_refresh(struct local_scheduler *local)
{
	struct scheduler *s = local->shared;
	const enum call_use *uses = s->knows_calls ? enabled_calls_uses(s->spec.calls) : NULL;

	if (uses != local->uses) {
		if (!local->uses)
			sentinels_init(&local->sentinels, s->spec.run->catalog, uses);
		choice_table_free(local->choice_table);
		local->choice_table = enabled_calls_new_choice_table(s->spec.calls);
		local->uses = uses;
	}
	local->waiting = 0;
	for (size_t i = 0; job_sources[i].next; i++)
		if (job_sources[i].is_waiting && job_sources[i].is_waiting(s))
			local->waiting |= 1u << i;
	local->measures_stored = s->triage && triage_has_stored(s->triage);
	search_add_to_totals(local->search, &s->totals);
}

bool scheduler_has_all_stored(const struct scheduler *s)
{
	return s->knows_calls && !s->set_aside;
}

void scheduler_count_strategies(const struct scheduler *s, GArray *counts)
{
	search_count_strategies(&s->totals, counts);
}

void scheduler_begin_guest(struct local_scheduler *local, const struct operands *operands)
{
	RUN_LOCKED(local->shared->spec.run);

	scheduler_refresh(local);
	sentinels_restart(&local->sentinels);
	if (local->hints)
		hints_read_from(local->hints, operands);
}

static struct job *ask(struct local_scheduler *local, const struct job_source *source)
{
	if (!local->uses && !(source->flags & SOURCE_EARLY))
		return NULL;
	if (!source->is_waiting)
		return source->next(local);
	if (!(local->waiting >> (source - job_sources) & 1) ||
	    (source->is_due && !source->is_due(local)))
		return NULL;

	RUN_LOCKED(local->shared->spec.run);
	struct job *job = source->next(local);

	scheduler_refresh(local);
	return job;
}

struct job *scheduler_next(struct local_scheduler *local)
{
	for (const struct job_source *source = job_sources; source->next; source++) {
		struct job *job = ask(local, source);

		if (job) {
			job->source = job->source ?: source;
			return job;
		}
	}
	return NULL;
}

static void account(struct local_scheduler *local, const struct job *job)
{
	const struct corpus *corpus = local->shared->spec.corpus;

	/* Measuring stored programs runs up no debt. */
	if (local->measures_stored)
		local->triage_budget = (struct triage_budget){ 0 };
	else if (corpus)
		triage_budget_see(&local->triage_budget, local->costs, job,
				  job->source->flags & SOURCE_TRIAGE,
				  corpus_size(corpus) < TRIAGE_YOUNG_CORPUS
					  ? 0
					  : search_fresh_share(local->search));
	if (job->source->flags & SOURCE_SEARCHES)
		search_account(local->search, job);
	if (local->check_jobs.checks & ~WIRE_CHECK_HEAP)
		check_jobs_account(&local->check_jobs, local->costs, job,
				   job->source->flags & SOURCE_CHECKS);
	costs_learn(local->costs, job);
}

void scheduler_finish(struct local_scheduler *local, struct job *taken, enum job_fate fate)
{
	struct scheduler *s = local->shared;
	const struct job_source *source = taken->source;
	g_autoptr(Job) job = taken;

	enabled_calls_see(s->spec.calls, job);
	if (fate == JOB_FINISHED && scheduler_counts(job))
		account(local, job);
	if (!source->is_waiting) {
		source->done(local, job, fate);
		return;
	}

	RUN_LOCKED(s->spec.run);
	if (fate == JOB_UNTOUCHED && source->flags & SOURCE_RETRIED)
		g_queue_push_tail(&s->retries, g_steal_pointer(&job));
	else
		source->done(local, job, fate);
	scheduler_refresh(local);
}

bool scheduler_counts(const struct job *job)
{
	return job->source->flags & SOURCE_COUNTED;
}
