/* The one random generator: SplitMix64. The same seed gives the same stream everywhere. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct rng {
	uint64_t state; /* any value is a good seed */
};

static inline uint64_t rng_next(struct rng *rng)
{
	uint64_t z = rng->state += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return z ^ z >> 31;
}

/* From 0 to @bound - 1; 0 if @bound is 0. */
static inline uint64_t rng_below(struct rng *rng, uint64_t bound)
{
	return (unsigned __int128)rng_next(rng) * bound >> 64;
}

static inline bool rng_one_in(struct rng *rng, uint64_t n)
{
	return rng_below(rng, n) == 0;
}
