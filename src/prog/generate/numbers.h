/* Random values for int[] and flags[] types. An int never leaves its range. */
#pragma once
#include "base/rng.h"
#include "catalog/core/type.h"

/* Mostly small, or at the edge of some width or size. */
uint64_t number_interesting(struct rng *rng);

uint64_t number_generate(struct rng *rng, const struct type *type);

/* Often near @value, and different from it if the type allows. */
uint64_t number_mutate(struct rng *rng, const struct type *type, uint64_t value);
