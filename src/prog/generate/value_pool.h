/* The results and values of a program that a new call can use again. */
#pragma once
#include "prog/core/tree.h"
#include "prog/generate/random.h"
#include "prog/generate/tuning.h"

enum pool_kind {
	POOL_FILES,   /* file names that stay in the worker's folder */
	POOL_STRINGS, /* none that could be taken for a path out of it */
	POOL_VMAS,
	POOL_PROCS,
	POOL_ADDRESSES, /* self-contained structs and unions that hold a proc[] or a file name */
	POOL_NONE,      /* also the number of kinds */
};

struct pool_result {
	const struct resource *kind;
	uint32_t id;
	uint32_t maker; /* the index of the call */
};

/* Points into the program, so it must be rebuilt after any change but an insertion. */
struct value_pool {
	struct pool_result results[POOL_MAX_RESULTS];
	size_t result_count;
	const struct arg *values[POOL_NONE][POOL_MAX_VALUES];
	size_t counts[POOL_NONE];
};

void value_pool_rebuild(struct value_pool *pool, const struct prog *prog);

/* Adds the call that has just been inserted at @index. */
void value_pool_add_call(struct value_pool *pool, const struct prog *prog, size_t index);

/* Any one value of that @kind, or NULL. With @like, only one that can stand for that type. */
const struct arg *value_pool_pick(const struct value_pool *pool, struct rng *rng,
				  enum pool_kind kind, const struct type *like);
