#include "fuzz/corpus/triage.h"

#include "fuzz/signal_set.h"
#include "prog/minimise/dependencies.h"
#include "prog/minimise/minimise.h"

#include <errno.h>

struct candidate {
	struct prog *prog;
	int call;       /* WIRE_EVERY_CALL for a stored or a slow program */
	uint64_t calls; /* if not 0, the program is slow, and these are triaged as one */
	struct store_program stored; /* its text is ours, and NULL unless it is one */
	struct import *import;       /* held; or NULL */
	uint32_t patience_us;

	GArray *new_signal; /* what it would add to the corpus */
	GArray *stable;     /* the call's edges in every run so far; NULL before the first */
	unsigned confirmations;
	struct minimiser *minimiser;
	bool on_trial;   /* its job is a trial of the minimiser's, and not a confirmation */
	uint64_t failed; /* its calls that did, when it showed the signal */
	struct measurement measured;
};

#define BUCKET_COUNT (2 * TRIAGE_BUCKETS)

struct triage {
	struct corpus *corpus;
	bool is_rough;
	uint8_t *filter;
	GHashTable *flakes;
	GHashTable *candidates; /* owns them, wherever they are */
	size_t unmeasured;      /* stored programs, waiting or under way */
	GQueue stored, under_way;
	GQueue waiting[BUCKET_COUNT];
};

static void candidate_free(void *data)
{
	struct candidate *candidate = data;

	prog_free(candidate->prog);
	g_free((char *)candidate->stored.text);
	g_array_unref(candidate->new_signal);
	g_clear_pointer(&candidate->stable, g_array_unref);
	minimiser_free(candidate->minimiser);
	g_free(candidate);
}

struct triage *triage_new(struct corpus *corpus, bool is_rough)
{
	struct triage *triage = g_new0(struct triage, 1);

	triage->corpus = corpus;
	triage->is_rough = is_rough;
	triage->filter = corpus_filter(corpus);
	triage->flakes = g_hash_table_new(signal_hash, NULL);
	triage->candidates = g_hash_table_new_full(NULL, NULL, candidate_free, NULL);
	return triage;
}

void triage_free(struct triage *triage)
{
	if (!triage)
		return;
	g_queue_clear(&triage->stored);
	g_queue_clear(&triage->under_way);
	for (int i = 0; i < BUCKET_COUNT; i++)
		g_queue_clear(&triage->waiting[i]);
	g_hash_table_unref(triage->candidates);
	g_hash_table_unref(triage->flakes);
	g_free(triage);
}

static struct candidate *candidate_new(struct triage *triage, struct prog *prog, int call,
				       GArray *new_signal)
{
	struct candidate *candidate = g_new0(struct candidate, 1);

	candidate->prog = prog;
	candidate->call = call;
	candidate->new_signal = new_signal;
	g_hash_table_add(triage->candidates, candidate);
	return candidate;
}

/* Lets guests report @edges again: another program may reach them reliably. */
static void note_flaky(struct triage *triage, const GArray *edges)
{
	for (size_t i = 0; i < edges->len; i++) {
		uint64_t edge = signal_set_at(edges, i);
		void *key = GSIZE_TO_POINTER(edge);
		unsigned flakes = GPOINTER_TO_UINT(g_hash_table_lookup(triage->flakes, key)) + 1;

		if (!corpus_gain(triage->corpus, edge))
			continue;
		g_hash_table_insert(triage->flakes, key, GUINT_TO_POINTER(flakes));
		if (flakes < TRIAGE_MAX_FLAKES)
			wire_filter_remove(triage->filter, edge);
		else
			wire_filter_add(triage->filter, edge);
	}
}

/*
 * Hides @edges from the jobs that follow, and keeps those that are signal and were not yet hidden.
 * Returns their gain.
 */
static unsigned claim(struct triage *triage, GArray *edges)
{
	unsigned total = 0;
	size_t kept = 0;

	for (size_t i = 0; i < edges->len; i++) {
		uint64_t edge = signal_set_at(edges, i);

		if (wire_filter_has(triage->filter, edge))
			continue;
		unsigned gain = corpus_gain(triage->corpus, edge);
		if (!gain) {
			corpus_hide(triage->corpus, edge);
			continue;
		}
		wire_filter_add(triage->filter, edge);
		total += gain;
		g_array_index(edges, uint64_t, kept++) = edge;
	}
	g_array_set_size(edges, kept);
	return total;
}

/* What steering favours comes first, by its weight. The rest go by their gain for their cost. */
static GQueue *bucket_for(struct triage *triage, const struct costs *costs, const struct prog *prog,
			  const GArray *new_signal, unsigned gain)
{
	size_t heaviest = 0;

	for (size_t i = 0; i < new_signal->len; i++)
		heaviest = MAX(heaviest, corpus_gain(triage->corpus, signal_set_at(new_signal, i)));

	size_t merit =
		heaviest > 1 ? heaviest : (size_t)(gain / MAX(1, costs_predict(costs, prog)));
	size_t first = heaviest > 1 ? TRIAGE_BUCKETS : 0;

	return &triage->waiting[first + MIN(g_bit_storage(merit), TRIAGE_BUCKETS) - 1];
}

/* One that blocked, or goes on in the background, may well have had an effect. */
static uint64_t failed_calls(const struct job *job)
{
	uint64_t failed = 0;

	for (size_t i = 0; i < prog_length(job->prog); i++) {
		const struct call_result *result = &job->results[i];
		int error = result->has_ack ? result->ack.error : call_result_error(result);

		failed |= (uint64_t)(error && error != EINPROGRESS && !result->interrupted) << i;
	}
	return failed;
}

static struct measurement measure(const struct costs *costs, const struct job *job)
{
	return (struct measurement){ costs_of_job(job), costs_usual(costs),
				     costs_is_slow(costs, job->prog),
				     1ull << (prog_length(job->prog) - 1) };
}

/* Takes @new_signal. Returns NULL if there is no room for it. */
static struct candidate *enqueue(struct triage *triage, const struct job *job, int call,
				 GArray *new_signal, GQueue *bucket, struct import *import)
{
	import_hold(import);
	if (bucket->length >= TRIAGE_BUCKET_SIZE) {
		/* The import is never released, so the next run tries it. */
		for (size_t i = 0; i < new_signal->len; i++)
			wire_filter_remove(triage->filter, signal_set_at(new_signal, i));
		g_array_unref(new_signal);
		return NULL;
	}

	struct candidate *candidate =
		candidate_new(triage, prog_clone(job->prog), call, new_signal);
	candidate->import = import;
	candidate->patience_us = job->patience_us;
	candidate->failed = failed_calls(job);
	g_queue_push_tail(bucket, candidate);
	return candidate;
}

/* Of the bits of @calls, those that are in @kept, moved up to each other. */
static uint64_t renumber(uint64_t calls, uint64_t kept)
{
	uint64_t renumbered = 0;

	for (unsigned i = 0; kept; kept &= kept - 1, i++)
		renumbered |= (calls >> __builtin_ctzll(kept) & 1) << i;
	return renumbered;
}

/* A rerun of a slow program would find far less than a new one does in that time. */
static void add_at_once(struct triage *triage, const struct costs *costs, const struct job *job,
			uint64_t finders, const GArray *signals)
{
	struct measurement measured = measure(costs, job);
	uint64_t kept = finders | (~failed_calls(job) & UINT64_MAX >> __builtin_clzll(finders));
	g_autoptr(Prog) prog = prog_subset(job->prog, kept);

	measured.finders = renumber(finders, kept);
	corpus_add(triage->corpus, prog, signals, &measured);
}

void triage_offer(struct triage *triage, const struct costs *costs, const struct job *job,
		  struct import *import, unsigned *gains)
{
	if (!job->edges->len)
		return;

	g_autoptr(GArray) together = costs_is_slow(costs, job->prog) ? signal_set_new() : NULL;
	uint64_t calls = 0;
	unsigned total = 0;

	for (size_t call = 0; call < prog_length(job->prog); call++) {
		if (!job->results[call].edge_count)
			continue;
		g_autoptr(GArray) new_signal = signal_set_of(job, call);
		unsigned gain = claim(triage, new_signal);

		if (gain && together) {
			g_array_append_vals(together, new_signal->data, new_signal->len);
			calls |= 1ull << call;
			total += gains[call] = gain;
		} else if (gain) {
			GQueue *bucket = bucket_for(triage, costs, job->prog, new_signal, gain);

			if (enqueue(triage, job, call, g_steal_pointer(&new_signal), bucket,
				    import))
				gains[call] = gain;
		}
	}
	if (!calls)
		return;
	if (triage->is_rough) {
		add_at_once(triage, costs, job, calls, signal_set_sort(together));
		return;
	}

	GQueue *bucket = bucket_for(triage, costs, job->prog, together, total);
	struct candidate *candidate =
		enqueue(triage, job, WIRE_EVERY_CALL, signal_set_sort(g_steal_pointer(&together)),
			bucket, import);
	if (candidate)
		candidate->calls = calls;
}

void triage_add_stored(struct triage *triage, struct prog *prog, const struct store_program *stored)
{
	struct candidate *candidate =
		candidate_new(triage, prog, WIRE_EVERY_CALL, signal_set_new());

	candidate->stored = *stored;
	candidate->stored.text = g_strdup(stored->text);
	g_queue_push_tail(&triage->stored, candidate);
	triage->unmeasured++;
}

bool triage_has_stored(const struct triage *triage)
{
	return triage->unmeasured;
}

bool triage_is_waiting(const struct triage *triage)
{
	for (int i = 0; i < BUCKET_COUNT; i++)
		if (triage->waiting[i].length)
			return true;
	return triage->under_way.length || triage->stored.length;
}

static void drop(struct triage *triage, const struct candidate *candidate)
{
	triage->unmeasured -= candidate->stored.text != NULL;
	import_release(candidate->import);
	g_hash_table_remove(triage->candidates, candidate);
}

/* Drops the signal that other candidates have added meanwhile. Returns whether any is left. */
static bool refresh_new_signal(const struct triage *triage, struct candidate *candidate)
{
	GArray *new_signal = candidate->new_signal;
	size_t kept = 0;

	for (size_t i = 0; i < new_signal->len; i++)
		if (corpus_gain(triage->corpus, signal_set_at(new_signal, i)))
			g_array_index(new_signal, uint64_t, kept++) = signal_set_at(new_signal, i);
	return g_array_set_size(new_signal, kept)->len || candidate->stored.text;
}

static struct candidate *pop(struct triage *triage)
{
	struct candidate *candidate = g_queue_pop_head(&triage->under_way);

	if (!candidate)
		candidate = g_queue_pop_head(&triage->stored);
	for (int i = BUCKET_COUNT - 1; !candidate && i >= 0; i--)
		candidate = g_queue_pop_head(&triage->waiting[i]);
	return candidate;
}

/*
 * The program to run next, or NULL if it is all done. The minimiser's first trial, which is often
 * the final program, goes before any confirmation: the rest may be slow, and is seldom needed.
 */
static const struct prog *next_run(const struct triage *triage, struct candidate *candidate,
				   int *call)
{
	const bool is_rough = triage->is_rough || candidate->calls;
	const bool confirmed = candidate->confirmations >= (is_rough ? 1 : TRIAGE_CONFIRMATIONS);
	const bool first = !candidate->minimiser;

	*call = candidate->call;
	if (candidate->stored.text)
		return confirmed ? NULL : candidate->prog;
	if (first && is_rough)
		candidate->minimiser = minimiser_new_rough(
			candidate->prog, candidate->calls ?: 1ull << *call, candidate->failed);
	else if (first)
		candidate->minimiser = minimiser_new(candidate->prog, *call, MINIMISE_CALLS);
	candidate->on_trial =
		(first || confirmed || is_rough) && minimiser_trial(candidate->minimiser, call);
	if (candidate->on_trial)
		return minimiser_trial(candidate->minimiser, call);
	return confirmed ? NULL : minimiser_best(candidate->minimiser, call);
}

struct job *triage_next(struct triage *triage)
{
	struct candidate *candidate;
	int call;

	while ((candidate = pop(triage)) && !refresh_new_signal(triage, candidate))
		drop(triage, candidate);
	if (!candidate)
		return NULL;

	struct job *job = job_new(prog_clone(next_run(triage, candidate, &call)), WIRE_TRACE_FULL);
	job->traced_call = candidate->calls ? WIRE_EVERY_CALL : call;
	job->patience_us = candidate->patience_us;
	job->owner = candidate;
	return job;
}

static void confirm(struct triage *triage, struct candidate *candidate, GArray *edges)
{
	g_autoptr(GArray) lost = signal_set_new();

	signal_set_intersect(candidate->new_signal, edges, lost);
	note_flaky(triage, lost);
	if (candidate->stable)
		signal_set_intersect(candidate->stable, edges, NULL);
	else
		candidate->stable = g_array_ref(edges);
	candidate->confirmations++;
}

/*
 * Before any confirmation, some of the new signal is noise, so a trial need only repeat half of it.
 * It must repeat all that weighs more than an edge, which is too rare to risk losing.
 */
static bool trial_holds(const struct triage *triage, const struct candidate *candidate,
			const GArray *edges)
{
	g_autoptr(GArray) repeated = g_array_copy(candidate->new_signal);
	g_autoptr(GArray) lost = signal_set_new();

	signal_set_intersect(repeated, edges, lost);
	for (size_t i = 0; i < lost->len; i++)
		if (candidate->confirmations ||
		    corpus_gain(triage->corpus, signal_set_at(lost, i)) > 1)
			return false;
	return repeated->len >= lost->len;
}

/* Returns whether the candidate needs another run. */
static bool advance(struct triage *triage, const struct costs *costs, struct candidate *candidate,
		    const struct job *job)
{
	g_autoptr(GArray) edges = signal_set_of(job, job->traced_call);
	bool holds = !candidate->on_trial || trial_holds(triage, candidate, edges);
	int call;

	if (holds) {
		confirm(triage, candidate, edges);
		candidate->measured = measure(costs, job);
	}
	if (candidate->on_trial)
		minimiser_tell(candidate->minimiser, holds);
	if (!refresh_new_signal(triage, candidate))
		return false;
	if (next_run(triage, candidate, &call))
		return true;
	if (candidate->stored.text) {
		corpus_restore(triage->corpus, candidate->prog, &candidate->stored,
			       candidate->stable, &candidate->measured);
		return false;
	}
	const struct prog *best = minimiser_best(candidate->minimiser, &call);
	candidate->measured.finders = 1ull << call;
	corpus_add(triage->corpus, best, candidate->stable, &candidate->measured);
	return false;
}

void triage_finish(struct triage *triage, const struct costs *costs, const struct job *job)
{
	if (advance(triage, costs, job->owner, job))
		g_queue_push_tail(&triage->under_way, job->owner);
	else
		drop(triage, job->owner);
}

void triage_abandon(struct triage *triage, const struct job *job)
{
	const struct candidate *candidate = job->owner;

	note_flaky(triage, candidate->new_signal);
	drop(triage, candidate);
}
