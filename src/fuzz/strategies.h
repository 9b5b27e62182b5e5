/* The ways to come by a new program. Each gets time by what it has lately found. */
#pragma once
#include "fuzz/corpus.h"
#include "fuzz/costs.h"
#include "fuzz/hints.h"
#include "fuzz/yields.h"
#include "prog/mutate/mutate.h"

/* How many calls a generated or mutated program aims for. */
#define STRATEGY_PROGRAM_LENGTH 8

/* All of it is borrowed, and the owner may change the choice_table. */
struct strategies {
	struct rng *rng;
	const struct choice_table *choice_table;
	const struct costs *costs;
	struct corpus *corpus; /* with no coverage, this and the next two are NULL */
	const struct yields *yields;
	struct hints *hints; /* also NULL if there are no comparisons to be had */
	bool steered, injects_faults;

	/* The batch at hand. These start as zeros. */
	enum origin origin;
	struct parent parent;
	unsigned siblings_left;
};

/* Its origin is set. */
struct job *strategies_next(struct strategies *strategies);

/* The share of batches that each origin gets now; 0 for one that has nothing to work on. */
void strategies_shares(const struct strategies *strategies, double shares[ORIGIN_COUNT]);

/* Appends a struct strategy_count for each that has run. */
void strategies_count(const struct strategies *strategies, GArray *counts);
