/* What a program has that a new call could use: results, and values that are worth repeating. */
#pragma once
#include "base/rng.h"
#include "prog/core/tree.h"

#define INVENTORY_MAX_RESULTS 128
#define INVENTORY_SHELF_SIZE 32

enum shelf {
	SHELF_FILES,   /* file names that stay in the worker's folder */
	SHELF_STRINGS, /* none that could be taken for a path out of it */
	SHELF_VMAS,
	SHELF_PROCS,
	SHELF_ADDRESSES, /* self-contained structs and unions that hold a proc[] or a file name */
	SHELF_COUNT,
};

struct offer {
	const struct resource *kind;
	uint32_t id;
	uint32_t maker; /* the index of the call */
};

/* Points into the program, so it must be taken again after any change but an insertion. */
struct inventory {
	struct offer results[INVENTORY_MAX_RESULTS];
	size_t result_count;
	const struct arg *shelves[SHELF_COUNT][INVENTORY_SHELF_SIZE];
	size_t counts[SHELF_COUNT];
};

void inventory_take(struct inventory *inventory, const struct prog *prog);

/* Adds the call that has just been inserted at @index. */
void inventory_add(struct inventory *inventory, const struct prog *prog, size_t index);

/* Any one value from the shelf, or NULL. With @like, only one that can stand for that type. */
const struct arg *inventory_pick(const struct inventory *inventory, struct rng *rng,
				 enum shelf shelf, const struct type *like);
