#include "fuzz/search/shares.h"

#include "prog/generate/random.h"

const struct strategy *const strategies[] = {
	[STRATEGY_FRESH] = &strategy_fresh,
	[STRATEGY_MUTATION] = &strategy_mutation,
	&strategy_rare_edges,
	&strategy_hints,
	&strategy_call_pairs,
	&strategy_faults,
};

void shares_learn(struct shares *shares, size_t strategy, double finds, double ticks,
		  unsigned window)
{
	yield_add(&shares->of[strategy], finds, ticks, window);
	yield_add(&shares->all, finds, ticks, 2 * window);
}

static bool is_ready(const struct strategy *strategy, const struct strategy_input *in)
{
	if (strategy->pick_parent && !(in->corpus && corpus_has_programs(in->corpus, in->speed)))
		return false;
	return !strategy->is_ready || strategy->is_ready(in);
}

static void normalise(double *values)
{
	double sum = 0;

	for (size_t i = 0; i < SEARCH_STRATEGIES; i++)
		sum += values[i];
	for (size_t i = 0; i < SEARCH_STRATEGIES; i++)
		values[i] /= sum;
}

static void find_all(const struct shares *shares, const struct strategy_input *in, double *all)
{
	for (size_t i = 0; i < SEARCH_STRATEGIES; i++)
		all[i] = is_ready(strategies[i], in) ? yield_merit(&shares->of[i]) : 0;
	normalise(all);
	/* Slow jobs are too few to show which strategy is best. */
	for (size_t i = 0; i < SEARCH_STRATEGIES; i++)
		if (all[i])
			all[i] = MAX(all[i], in->speed == SPEED_SLOW ? SEARCH_MAIN_SHARE
								     : strategies[i]->min_share);
	normalise(all);
	if (in->corpus && corpus_has_favoured(in->corpus) &&
	    all[STRATEGY_FRESH] > STEERED_FRESH_SHARE) {
		all[STRATEGY_MUTATION] += all[STRATEGY_FRESH] - STEERED_FRESH_SHARE;
		all[STRATEGY_FRESH] = STEERED_FRESH_SHARE;
	}
}

double shares_of(const struct shares *shares, const struct strategy_input *in, size_t strategy)
{
	double all[SEARCH_STRATEGIES];

	find_all(shares, in, all);
	return all[strategy];
}

size_t shares_pick_strategy(const struct shares *shares, const struct strategy_input *in)
{
	const double usual = shares->all.ticks.value + 1;
	double all[SEARCH_STRATEGIES];
	size_t picked = STRATEGY_FRESH;
	uint64_t total = 0;

	find_all(shares, in, all);
	for (size_t i = 0; i < SEARCH_STRATEGIES; i++) {
		double cost = shares->of[i].ticks.value / usual + SEARCH_COST_PRIOR;

		if (random_reservoir(in->rng, &total, 1e6 * all[i] / cost))
			picked = i;
	}
	return picked;
}
