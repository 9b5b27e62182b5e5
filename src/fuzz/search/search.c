#include "fuzz/search/search.h"

#include "fuzz/search/call_weights.h"
#include "prog/minimise/dependencies.h"

#include <math.h>

/* A job's owner is one of these. */
struct origin {
	bool is_slow;
	size_t strategy;
};

struct search {
	struct strategy_input input;
	struct call_weights *call_weights;
	struct pairs *pairs;
	size_t paired; /* programs of the corpus */
	uint64_t jobs;

	/* The first of each is for batches that are not slow. */
	struct shares shares[2];
	struct origin origins[2][SEARCH_STRATEGIES];
	struct search_totals unreported;

	double slow_debt;           /* the guest time that slow programs owe the others, in ticks */
	const struct job *slow_job; /* that is under way, or NULL */

	size_t current;      /* the strategy of this batch, */
	unsigned batch_left; /* and the programs that it has yet to make */
};

struct search *search_new(const struct catalog *catalog, const struct strategy_input *input)
{
	struct search *search = g_new0(struct search, 1);

	search->input = *input;
	search->call_weights = call_weights_new(catalog);
	search->input.pairs = search->pairs = pairs_new();
	search->input.speed = SPEED_ANY;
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

double search_fresh_share(const struct search *search)
{
	struct strategy_input in = search->input;

	in.speed = in.is_broad ? SPEED_QUICK : SPEED_ANY;
	return shares_of(&search->shares[false], &in, STRATEGY_FRESH);
}

static size_t length_of_slow_child(const struct prog *parent)
{
	return MAX(SLOW_PROGRAM_LENGTH, prog_length(parent) + SLOW_PROGRAM_GROWTH);
}

/* A slow batch has one program, and only one is under way: its cost is known only afterwards. */
static void begin_batch(struct search *search, int tries)
{
	struct strategy_input *in = &search->input;
	const bool is_slow = in->is_broad && search->slow_debt <= 0 && !search->slow_job &&
			     tries < SLOW_MAX_TRIES;

	while (in->corpus && search->paired < corpus_size(in->corpus)) {
		struct parent added = corpus_at(in->corpus, search->paired++);

		pairs_learn(search->pairs, added.prog, added.call);
	}
	if (in->is_broad)
		in->speed = is_slow ? SPEED_SLOW : SPEED_QUICK;
	search->current = shares_pick_strategy(&search->shares[is_slow], in);
	search->batch_left = is_slow ? 1 : SEARCH_BATCH;
	in->length = PROGRAM_LENGTH;
	if (!strategies[search->current]->pick_parent)
		return;
	in->parent = strategies[search->current]->pick_parent(in->corpus, strategy_request(in));
	if (is_slow)
		in->length = length_of_slow_child(in->parent.prog);
	else if (in->is_broad && costs_is_slow(in->costs, in->parent.prog))
		search->batch_left =
			1; /* it was taken for quick, and few of its children will be */
}

static bool suits_batch(struct search *search, const struct prog *prog, bool is_slow, int tries)
{
	const struct strategy_input *in = &search->input;

	if (!in->is_broad)
		return true;
	if (search->current == STRATEGY_FRESH)
		call_weights_see_proposal(search->call_weights, prog, is_slow);
	return is_slow == (in->speed == SPEED_SLOW) || tries >= SEARCH_MAX_PROPOSALS_BY_SPEED;
}

/* A program of N times the usual cost runs one time in N. */
static bool is_too_costly(const struct strategy_input *in, const struct prog *prog, int tries)
{
	const bool is_slow = in->speed == SPEED_SLOW;
	double times = is_slow ? SLOW_STRICTNESS * costs_predict_among_slow(in->costs, prog)
			       : costs_predict(in->costs, prog);

	return (is_slow || tries < SEARCH_MAX_PROPOSALS) && rng_below(in->rng, 1000) * times > 1000;
}

/* Nothing has shown which of a slow parent's calls it needs, so half of its children try fewer. */
static struct prog *make_program(const struct strategy *strategy, const struct strategy_input *in)
{
	if (in->speed != SPEED_SLOW || !strategy->pick_parent || rng_one_in(in->rng, 2))
		return strategy->make_program(in);

	g_autoptr(Prog) slice = prog_slice(in->parent.prog, in->parent.call);
	struct strategy_input sliced = *in;

	sliced.parent = (struct parent){ slice, prog_length(slice) - 1 };
	sliced.length = length_of_slow_child(slice);
	return strategy->make_program(&sliced);
}

/* A hint that is passed over is lost, which only a broad run can afford for a quick program. */
static struct job *propose_job(struct search *search, int tries)
{
	const struct strategy_input *in = &search->input;
	g_autoptr(Job) job = strategies[search->current]->make_job(in);
	const bool is_slow = job && costs_is_slow(in->costs, job->prog);

	if (!job || !suits_batch(search, job->prog, is_slow, tries) ||
	    ((is_slow || in->is_broad) && is_too_costly(in, job->prog, tries)))
		return NULL;
	return g_steal_pointer(&job);
}

/* NULL if the program does not suit the batch, or would take too long. */
static struct job *propose(struct search *search, int tries)
{
	const struct strategy_input *in = &search->input;

	if (!search->batch_left)
		begin_batch(search, tries);
	search->batch_left--;
	if (strategies[search->current]->make_job)
		return propose_job(search, tries);

	g_autoptr(Prog) prog = make_program(strategies[search->current], in);
	const bool is_slow = costs_is_slow(in->costs, prog);

	if (!suits_batch(search, prog, is_slow, tries))
		return NULL;
	if (is_slow)
		prog_grow(prog, in->choice_table, in->rng, SLOW_PROGRAM_LENGTH);
	if (is_too_costly(in, prog, tries))
		return NULL;
	return job_new(g_steal_pointer(&prog), in->corpus ? WIRE_TRACE_NEW : WIRE_TRACE_NONE);
}

struct job *search_next(struct search *search, const struct choice_table *choice_table)
{
	struct job *job = NULL;

	search->input.choice_table = choice_table;
	for (int tries = 0; !job; tries++)
		job = propose(search, tries);

	const bool is_slow = search->input.speed == SPEED_SLOW;
	struct origin *origin = job->owner = &search->origins[is_slow][search->current];

	*origin = (struct origin){ is_slow, search->current };
	if (is_slow)
		search->slow_job = job;
	return job;
}

void search_account(struct search *search, const struct job *job)
{
	const struct strategy_input *in = &search->input;

	if (!in->is_broad)
		return;

	double earned = yield_share(&search->shares[true].all, &search->shares[false].all);
	double share = in->corpus ? CLAMP(earned, SLOW_MIN_SHARE, SLOW_MAX_SHARE) : SLOW_MIN_SHARE;

	search->slow_debt += costs_of_job(job) *
			     (costs_is_slow(in->costs, job->prog) ? 1 : -share / (1 - share));
	search->slow_debt = MAX(search->slow_debt, -SLOW_MAX_CREDIT * costs_usual(in->costs));
}

void search_end_job(struct search *search, const struct job *job)
{
	if (job == search->slow_job)
		search->slow_job = NULL;
}

void search_learn(struct search *search, const struct job *job, const unsigned *gains,
		  struct choice_table *choice_table)
{
	const struct strategy_input *in = &search->input;
	const struct origin *origin = job->owner;
	double finds[WIRE_MAX_CALLS], sum = 0;

	for (size_t i = 0; i < prog_length(job->prog); i++) {
		sum += finds[i] = gains[i] ? pow(gains[i], SEARCH_DAMPING) : 0;
		search->unreported.gains[origin->strategy] += gains[i];
	}
	search->unreported.ticks[origin->strategy] += costs_of_job(job);
	shares_learn(&search->shares[origin->is_slow], origin->strategy, sum, costs_of_job(job),
		     origin->is_slow ? SLOW_YIELD_WINDOW : SEARCH_YIELD_WINDOW);
	call_weights_learn(search->call_weights, job, finds);
	if (++search->jobs % CALL_UPDATE_EVERY == 0)
		call_weights_apply(search->call_weights, in->costs,
				   in->is_steered ? in->corpus : NULL, in->is_watched,
				   choice_table);
}

void search_add_to_totals(struct search *search, struct search_totals *totals)
{
	for (size_t i = 0; i < SEARCH_STRATEGIES; i++) {
		totals->gains[i] += search->unreported.gains[i];
		totals->ticks[i] += search->unreported.ticks[i];
	}
	search->unreported = (struct search_totals){ 0 };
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
