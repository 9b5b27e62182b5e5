#include "fuzz/search/search.h"

#include "fuzz/search/average.h"
#include "fuzz/search/call_weights.h"
#include "prog/generate/random.h"

#include <math.h>

enum {
	FRESH,
	MUTATION
};

static const struct strategy *const strategies[] = {
	[FRESH] = &strategy_fresh, [MUTATION] = &strategy_mutation,
	&strategy_rare_edges,      &strategy_hints,
	&strategy_call_pairs,      &strategy_faults,
};
G_STATIC_ASSERT(G_N_ELEMENTS(strategies) == SEARCH_STRATEGIES);

/* What one strategy has found, and the guest time that it took. A job's owner is one of these. */
struct yield {
	struct average finds, ticks;
	uint64_t new_gain; /* these two are not yet in the totals */
	double new_ticks;
};

struct search {
	struct strategy_input input;
	struct call_weights *call_weights;
	struct yield yields[SEARCH_STRATEGIES];
	struct pairs *pairs;
	size_t paired; /* programs of the corpus */
	uint64_t jobs;
	double slow_debt;    /* the guest time that slow programs owe the others, in ticks */
	size_t current;      /* the strategy of this batch, */
	unsigned batch_left; /* and the programs that it has yet to make */
};

struct search *search_new(const struct catalog *catalog, const struct strategy_input *input)
{
	struct search *search = g_new0(struct search, 1);

	search->input = *input;
	search->call_weights = call_weights_new(catalog);
	search->input.pairs = search->pairs = pairs_new();
	return search;
}

void search_free(struct search *search)
{
	if (!search)
		return;
	call_weights_free(search->call_weights);
	pairs_free(search->pairs);
	g_free(search);
}

static bool is_ready(const struct strategy *strategy, const struct strategy_input *in)
{
	return (!strategy->pick_parent || corpus_size(in->corpus)) &&
	       (!strategy->is_ready || strategy->is_ready(in));
}

static void normalise(double *shares)
{
	double sum = 0;

	for (size_t i = 0; i < SEARCH_STRATEGIES; i++)
		sum += shares[i];
	for (size_t i = 0; i < SEARCH_STRATEGIES; i++)
		shares[i] /= sum;
}

/* Each rate is squared, so that the best strategy gets most. Needs a corpus. */
static void find_shares(const struct search *search, double shares[SEARCH_STRATEGIES])
{
	for (size_t i = 0; i < SEARCH_STRATEGIES; i++) {
		double rate = search->yields[i].finds.value / (search->yields[i].ticks.value + 1);

		shares[i] = is_ready(strategies[i], &search->input) ? rate * rate + G_MINFLOAT : 0;
	}
	normalise(shares);
	for (size_t i = 0; i < SEARCH_STRATEGIES; i++)
		shares[i] = shares[i] ? MAX(shares[i], strategies[i]->min_share) : 0;
	normalise(shares);
	if (corpus_has_favoured(search->input.corpus) && shares[FRESH] > STEERED_FRESH_SHARE) {
		shares[MUTATION] += shares[FRESH] - STEERED_FRESH_SHARE;
		shares[FRESH] = STEERED_FRESH_SHARE;
	}
}

double search_fresh_share(const struct search *search)
{
	double shares[SEARCH_STRATEGIES];

	find_shares(search, shares);
	return shares[FRESH];
}

static void begin_batch(struct search *search)
{
	struct strategy_input *in = &search->input;
	double shares[SEARCH_STRATEGIES];
	uint64_t total = 0;

	while (search->paired < corpus_size(in->corpus)) {
		struct parent added = corpus_at(in->corpus, search->paired++);

		pairs_learn(search->pairs, added.prog, added.call);
	}
	find_shares(search, shares);
	for (size_t i = 0; i < SEARCH_STRATEGIES; i++)
		if (random_reservoir(in->rng, &total, 1000 * shares[i]))
			search->current = i;
	if (strategies[search->current]->pick_parent)
		in->parent = strategies[search->current]->pick_parent(in->corpus, in->rng,
								      costs_usual(in->costs));
	search->batch_left = SEARCH_BATCH;
}

static bool holds_slow_to_share(const struct strategy_input *in)
{
	return in->has_all_calls && !in->is_steered;
}

/* A program of N times the usual cost runs one time in N, unless a share decides. */
static bool is_passed_over(struct search *search, const struct prog *prog, bool is_slow, int tries)
{
	const struct strategy_input *in = &search->input;

	if (holds_slow_to_share(in)) {
		call_weights_see_proposal(search->call_weights, prog, is_slow);
		if (is_slow)
			return search->slow_debt > 0 && tries < SEARCH_MAX_SLOW_PROPOSALS;
	}
	return tries < SEARCH_MAX_PROPOSALS &&
	       rng_below(in->rng, 1000) * costs_predict(in->costs, prog) > 1000;
}

/* NULL if the program would take too long. */
static struct job *propose(struct search *search, int tries)
{
	const struct strategy_input *in = &search->input;

	if (in->corpus && !search->batch_left)
		begin_batch(search);
	search->batch_left -= search->batch_left > 0;

	const struct strategy *strategy = strategies[search->current];
	if (strategy->make_job) {
		g_autoptr(Job) job = strategy->make_job(in);

		if (job && costs_is_slow(in->costs, job->prog) &&
		    is_passed_over(search, job->prog, true, tries))
			return NULL;
		return g_steal_pointer(&job);
	}

	/* It would only give more like itself, to be passed over. */
	if (strategy->pick_parent && search->slow_debt > 0 && tries < SEARCH_MAX_SLOW_PROPOSALS &&
	    costs_is_slow(in->costs, in->parent.prog)) {
		search->batch_left = 0;
		return NULL;
	}

	g_autoptr(Prog) prog = strategy->make_program(in);
	bool is_slow = costs_is_slow(in->costs, prog);
	if (is_passed_over(search, prog, is_slow, tries))
		return NULL;
	if (is_slow)
		prog_grow(prog, in->choice_table, in->rng, SLOW_PROGRAM_LENGTH);
	return job_new(g_steal_pointer(&prog), in->corpus ? WIRE_TRACE_NEW : WIRE_TRACE_NONE);
}

void search_account(struct search *search, const struct job *job)
{
	const double repaid = SLOW_PROGRAM_SHARE / (1 - SLOW_PROGRAM_SHARE);

	if (!holds_slow_to_share(&search->input))
		return;
	search->slow_debt +=
		costs_of_job(job) * (costs_is_slow(search->input.costs, job->prog) ? 1 : -repaid);
	search->slow_debt = MAX(search->slow_debt, 0);
}

struct job *search_next(struct search *search, const struct choice_table *choice_table)
{
	struct job *job = NULL;

	search->input.choice_table = choice_table;
	for (int tries = 0; !job; tries++)
		job = propose(search, tries);
	job->owner = &search->yields[search->current];
	return job;
}

void search_learn(struct search *search, const struct job *job, const unsigned *gains,
		  struct choice_table *choice_table)
{
	struct yield *yield = job->owner;
	double finds[WIRE_MAX_CALLS], sum = 0;

	for (size_t i = 0; i < prog_length(job->prog); i++) {
		/* Damped, or one large find would outweigh many small ones for a long time. */
		sum += finds[i] = sqrt(gains[i]);
		yield->new_gain += gains[i];
	}
	average_add(&yield->finds, sum, SEARCH_YIELD_WINDOW);
	average_add(&yield->ticks, costs_of_job(job), SEARCH_YIELD_WINDOW);
	yield->new_ticks += costs_of_job(job);
	call_weights_learn(search->call_weights, job, finds);
	if (++search->jobs % CALL_UPDATE_EVERY == 0)
		call_weights_apply(search->call_weights,
				   search->input.is_steered ? search->input.corpus : NULL,
				   search->input.is_watched, choice_table);
}

void search_add_to_totals(struct search *search, struct search_totals *totals)
{
	for (size_t i = 0; i < SEARCH_STRATEGIES; i++) {
		struct yield *yield = &search->yields[i];

		totals->gains[i] += yield->new_gain;
		totals->ticks[i] += yield->new_ticks;
		yield->new_gain = 0;
		yield->new_ticks = 0;
	}
}

void search_count_strategies(const struct search_totals *totals, GArray *counts)
{
	double ticks = 0;

	for (size_t i = 0; i < SEARCH_STRATEGIES; i++)
		ticks += totals->ticks[i];
	for (size_t i = 0; i < SEARCH_STRATEGIES; i++) {
		struct strategy_count count = { strategies[i]->name, totals->gains[i],
						totals->ticks[i] / (ticks + 1) };

		if (count.time_share)
			g_array_append_val(counts, count);
	}
}
