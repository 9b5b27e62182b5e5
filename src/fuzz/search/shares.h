/* The strategies, and the share of guest time that each earns by what it has lately found. */
#pragma once
#include "fuzz/search/strategy.h"
#include "fuzz/search/yield.h"

#define SEARCH_STRATEGIES 6

enum {
	STRATEGY_FRESH,
	STRATEGY_MUTATION,
};

extern const struct strategy *const strategies[SEARCH_STRATEGIES];

/* Of one kind of batch. Starts as all zeros. */
struct shares {
	struct yield all, of[SEARCH_STRATEGIES];
};

void shares_learn(struct shares *shares, size_t strategy, double finds, double ticks,
		  unsigned window);

/* A strategy that is not ready for @in gets 0. */
double shares_of(const struct shares *shares, const struct strategy_input *in, size_t strategy);

/* A strategy for the next batch, such that each gets its share of the time. */
size_t shares_pick_strategy(const struct shares *shares, const struct strategy_input *in);
