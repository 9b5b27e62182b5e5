/* What some kind of job has lately found, and the guest time that it took. */
#pragma once
#include "fuzz/search/average.h"

struct yield {
	struct average finds, ticks;
};

static inline void yield_add(struct yield *yield, double finds, double ticks, unsigned window)
{
	average_add(&yield->finds, finds, window);
	average_add(&yield->ticks, ticks, window);
}

/* The rate is squared, so that the best of several gets most of the time. */
static inline double yield_merit(const struct yield *yield)
{
	double rate = yield->finds.value / (yield->ticks.value + 1);

	return rate * rate + G_MINFLOAT;
}

/* The share of their time that @yield earns against @other. */
static inline double yield_share(const struct yield *yield, const struct yield *other)
{
	return yield_merit(yield) / (yield_merit(yield) + yield_merit(other));
}
