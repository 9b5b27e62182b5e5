/*
 * Ways to draw from the random generator. C leaves the order of operands and arguments open, so
 * draw at most once between sequence points, or a seed's programs will depend on the compiler.
 */
#pragma once
#include "base/rng.h"

#include <glib.h>

static inline bool random_percent(struct rng *rng, unsigned percent)
{
	return rng_below(rng, 100) < percent;
}

/* From 0 to @bound - 1, favouring the low end. */
static inline uint64_t random_low(struct rng *rng, uint64_t bound)
{
	uint64_t first = rng_below(rng, bound), second = rng_below(rng, bound);

	return MIN(first, second);
}

/*
 * Weighted reservoir sampling: start with a @total of 0, offer each candidate, and keep the
 * last one for which this is true.
 */
static inline bool random_reservoir(struct rng *rng, uint64_t *total, uint64_t weight)
{
	*total += weight;
	return weight && rng_below(rng, *total) < weight;
}

#define random_element(rng, array) ((array)[rng_below(rng, G_N_ELEMENTS(array))])
