#include "fuzz/triage.h"

#include "fuzz/edges.h"
#include "prog/minimise/minimise.h"

#define CONFIRMATIONS 2

/* An edge that fails to repeat this often is noise, and stays hidden for the rest of the run. */
#define STRIKES 3

/* Candidates wait in buckets, by the logarithm of their worth for their cost. */
#define BUCKETS 8
#define MOST_WAITING 1024 /* in each */

struct candidate {
	struct prog *prog;
	int call;                       /* WIRE_EVERY_CALL for a stored program */
	struct store_program stored;    /* its text is ours, and NULL unless it is one */
	struct foreign_program *source; /* held; or NULL */
	uint32_t patience_us;

	GArray *news;   /* what it would add to the corpus */
	GArray *stable; /* the call's edges in every run so far; NULL before the first */
	unsigned confirmations;
	struct minimiser *minimiser;
	bool on_trial; /* its job is a trial of the minimiser's, and no plain confirmation */
	struct run_time time;
};

struct triage {
	struct corpus *corpus;
	uint8_t *filter;
	const struct costs *costs;
	GHashTable *strikes;
	GHashTable *candidates; /* owns them, wherever they are */
	size_t unmeasured;      /* stored programs, waiting or under way */
	GQueue stored, under_way, waiting[BUCKETS];
};

static void candidate_free(void *data)
{
	struct candidate *candidate = data;

	prog_free(candidate->prog);
	g_free((char *)candidate->stored.text);
	g_array_unref(candidate->news);
	g_clear_pointer(&candidate->stable, g_array_unref);
	minimiser_free(candidate->minimiser);
	g_free(candidate);
}

struct triage *triage_new(struct corpus *corpus, uint8_t *filter, const struct costs *costs)
{
	struct triage *triage = g_new0(struct triage, 1);

	triage->corpus = corpus;
	triage->filter = filter;
	triage->costs = costs;
	triage->strikes = g_hash_table_new(edges_hash, NULL);
	triage->candidates = g_hash_table_new_full(NULL, NULL, candidate_free, NULL);
	return triage;
}

void triage_free(struct triage *triage)
{
	if (!triage)
		return;
	g_queue_clear(&triage->stored);
	g_queue_clear(&triage->under_way);
	for (int i = 0; i < BUCKETS; i++)
		g_queue_clear(&triage->waiting[i]);
	g_hash_table_unref(triage->candidates);
	g_hash_table_unref(triage->strikes);
	g_free(triage);
}

static struct candidate *candidate_new(struct triage *triage, struct prog *prog, int call,
				       GArray *news)
{
	struct candidate *candidate = g_new0(struct candidate, 1);

	candidate->prog = prog;
	candidate->call = call;
	candidate->news = news;
	g_hash_table_add(triage->candidates, candidate);
	return candidate;
}

/* Lets guests report @edges again: another program may reach them reliably. */
static void strike(struct triage *triage, const GArray *edges)
{
	for (size_t i = 0; i < edges->len; i++) {
		uint64_t edge = edges_at(edges, i);
		void *key = GSIZE_TO_POINTER(edge);
		unsigned strikes = GPOINTER_TO_UINT(g_hash_table_lookup(triage->strikes, key)) + 1;

		if (!corpus_worth(triage->corpus, edge))
			continue;
		g_hash_table_insert(triage->strikes, key, GUINT_TO_POINTER(strikes));
		if (strikes < STRIKES)
			wire_filter_remove(triage->filter, edge);
		else
			wire_filter_add(triage->filter, edge);
	}
}

/*
 * Hides @edges from the jobs that follow, and keeps those that are signal and were not yet hidden.
 * Returns their worth.
 */
static unsigned claim(struct triage *triage, GArray *edges)
{
	unsigned total = 0;
	size_t kept = 0;

	for (size_t i = 0; i < edges->len; i++) {
		uint64_t edge = edges_at(edges, i);

		if (wire_filter_has(triage->filter, edge))
			continue;
		unsigned worth = corpus_worth(triage->corpus, edge);
		wire_filter_add(triage->filter, edge);
		total += worth;
		if (worth)
			g_array_index(edges, uint64_t, kept++) = edge;
	}
	g_array_set_size(edges, kept);
	return total;
}

static GQueue *bucket_for(struct triage *triage, const struct prog *prog, unsigned worth)
{
	size_t for_its_cost = worth / MAX(1, costs_predict(triage->costs, prog));

	return &triage->waiting[MIN(g_bit_storage(for_its_cost), BUCKETS) - 1];
}

void triage_offer(struct triage *triage, const struct job *job, struct foreign_program *source,
		  unsigned *worths)
{
	for (size_t call = 0; job->edges->len && call < prog_length(job->prog); call++) {
		if (!job->results[call].edge_count)
			continue;
		g_autoptr(GArray) news = edges_of(job, call);
		unsigned worth = claim(triage, news);

		if (!worth)
			continue;
		GQueue *bucket = bucket_for(triage, job->prog, worth);

		if (bucket->length >= MOST_WAITING) {
			foreign_program_hold(source); /* for good, so that the next run tries it */
			for (size_t i = 0; i < news->len; i++)
				wire_filter_remove(triage->filter, edges_at(news, i));
		} else {
			worths[call] = worth;
			struct candidate *candidate = candidate_new(triage, prog_clone(job->prog),
								    call, g_steal_pointer(&news));

			candidate->source = foreign_program_hold(source);
			candidate->patience_us = job->patience_us;
			g_queue_push_tail(bucket, candidate);
		}
	}
}

void triage_add_stored(struct triage *triage, struct prog *prog, const struct store_program *stored)
{
	struct candidate *candidate = candidate_new(triage, prog, WIRE_EVERY_CALL, edges_new());

	candidate->stored = *stored;
	candidate->stored.text = g_strdup(stored->text);
	g_queue_push_tail(&triage->stored, candidate);
	triage->unmeasured++;
}

bool triage_has_stored(const struct triage *triage)
{
	return triage->unmeasured;
}

static void drop(struct triage *triage, const struct candidate *candidate)
{
	triage->unmeasured -= candidate->stored.text != NULL;
	foreign_program_release(candidate->source);
	g_hash_table_remove(triage->candidates, candidate);
}

/* Other candidates may have brought some of its news meanwhile. Returns whether any is left. */
static bool refresh_news(const struct triage *triage, struct candidate *candidate)
{
	GArray *news = candidate->news;
	size_t kept = 0;

	for (size_t i = 0; i < news->len; i++)
		if (corpus_worth(triage->corpus, edges_at(news, i)))
			g_array_index(news, uint64_t, kept++) = edges_at(news, i);
	return g_array_set_size(news, kept)->len || candidate->stored.text;
}

static struct candidate *pop(struct triage *triage)
{
	struct candidate *candidate = g_queue_pop_head(&triage->under_way);

	if (!candidate)
		candidate = g_queue_pop_head(&triage->stored);
	for (int i = BUCKETS - 1; !candidate && i >= 0; i--)
		candidate = g_queue_pop_head(&triage->waiting[i]);
	return candidate;
}

/*
 * The program to run next, or NULL if it is all done. The minimiser's first trial, which is often
 * the final program, goes before any confirmation: the rest may be slow, and is seldom needed.
 */
static const struct prog *next_run(struct candidate *candidate, int *call)
{
	bool confirmed = candidate->confirmations >= CONFIRMATIONS;

	*call = candidate->call;
	if (candidate->stored.text)
		return confirmed ? NULL : candidate->prog;
	bool first = !candidate->minimiser;
	if (first)
		candidate->minimiser = minimiser_new(candidate->prog, *call, MINIMISE_CALLS);
	candidate->on_trial = (first || confirmed) && minimiser_trial(candidate->minimiser, call);
	if (candidate->on_trial)
		return minimiser_trial(candidate->minimiser, call);
	return confirmed ? NULL : minimiser_best(candidate->minimiser, call);
}

struct job *triage_next(struct triage *triage)
{
	struct candidate *candidate;
	int call;

	while ((candidate = pop(triage)) && !refresh_news(triage, candidate))
		drop(triage, candidate);
	if (!candidate)
		return NULL;

	struct job *job = job_new(prog_clone(next_run(candidate, &call)), WIRE_TRACE_FULL);
	job->traced_call = call;
	job->patience_us = candidate->patience_us;
	job->owner = candidate;
	return job;
}

static void confirm(struct triage *triage, struct candidate *candidate, GArray *edges)
{
	g_autoptr(GArray) lost = edges_new();

	edges_keep_common(candidate->news, edges, lost);
	strike(triage, lost);
	if (candidate->stable)
		edges_keep_common(candidate->stable, edges, NULL);
	else
		candidate->stable = g_array_ref(edges);
	candidate->confirmations++;
}

/*
 * Before any confirmation some of the news is noise, so half of it will do. But what is worth more
 * than an edge is too rare to risk: the call that the trial lacks may be just what it needs.
 */
static bool trial_holds(const struct triage *triage, const struct candidate *candidate,
			const GArray *edges)
{
	g_autoptr(GArray) repeated = g_array_copy(candidate->news);
	g_autoptr(GArray) lost = edges_new();

	edges_keep_common(repeated, edges, lost);
	for (size_t i = 0; i < lost->len; i++)
		if (candidate->confirmations || corpus_worth(triage->corpus, edges_at(lost, i)) > 1)
			return false;
	return repeated->len >= lost->len;
}

/* Returns whether the candidate needs another run. */
static bool advance(struct triage *triage, struct candidate *candidate, const struct job *job)
{
	g_autoptr(GArray) edges = edges_of(job, job->traced_call);
	bool holds = !candidate->on_trial || trial_holds(triage, candidate, edges);
	int call;

	if (holds) {
		confirm(triage, candidate, edges);
		candidate->time =
			(struct run_time){ costs_of_job(job), costs_usual(triage->costs) };
	}
	if (candidate->on_trial)
		minimiser_tell(candidate->minimiser, holds);
	if (!refresh_news(triage, candidate))
		return false;
	if (next_run(candidate, &call))
		return true;
	if (candidate->stored.text) {
		corpus_restore(triage->corpus, candidate->prog, &candidate->stored,
			       candidate->stable, candidate->time);
		return false;
	}
	const struct prog *best = minimiser_best(candidate->minimiser, &call);
	corpus_add(triage->corpus, best, call, candidate->stable, candidate->time);
	return false;
}

void triage_finish(struct triage *triage, const struct job *job)
{
	if (advance(triage, job->owner, job))
		g_queue_push_tail(&triage->under_way, job->owner);
	else
		drop(triage, job->owner);
}

void triage_abandon(struct triage *triage, const struct job *job)
{
	const struct candidate *candidate = job->owner;

	strike(triage, candidate->news);
	drop(triage, candidate);
}
