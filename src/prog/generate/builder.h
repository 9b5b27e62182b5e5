/* The state of a program that is being generated or mutated, and the steps that add to it. */
#pragma once
#include "prog/generate/choice_table.h"
#include "prog/generate/inventory.h"

#define BUILDER_MAX_MAKERS_DEEP 4

/* What belongs to the call at hand, and is set aside while a maker is built for it. */
struct draft {
	const struct syscall *syscall;
	uint32_t focus;    /* the result that it was picked for, or 0 */
	uint32_t taken[4]; /* the results that it has taken last */
	size_t taken_count;
	size_t names;  /* file names that could have been repeated */
	size_t values; /* generated so far; a call that has many gets only what it must have */
};

struct builder {
	struct prog *prog;
	const struct choice_table *choice_table;
	struct rng *rng;
	struct inventory inventory;
	uint32_t first_new_id; /* the results below it came with the program */
	bool faithful; /* no wrong length or flag, and no resource missing or of the wrong kind */

	size_t position; /* where the call at hand is or will be; makers go in before it */
	struct draft draft;
	size_t makers_left;

	/* The resources that are being made, outermost first. NULL stands for a file. */
	const struct resource *making[BUILDER_MAX_MAKERS_DEEP];
	size_t makers_deep;
};

void builder_init(struct builder *builder, struct prog *prog,
		  const struct choice_table *choice_table, struct rng *rng);

/* Turns to a call of @syscall at @position. */
void builder_begin(struct builder *builder, const struct syscall *syscall, size_t position);

/* Inserts @call at the builder's position, and moves past it. */
void builder_insert(struct builder *builder, struct call *call);

/* Generates a call, and any makers that it needs, at @position. There must be room for one. */
void builder_add_call(struct builder *builder, const struct syscall *syscall, size_t position,
		      uint32_t focus);

/* From 1 to 8: how likely it is that the result gets made. */
unsigned builder_trust(const struct builder *builder, const struct offer *offer);

/* An earlier result that is a @wanted, or 0. */
uint32_t builder_find_result(struct builder *builder, const struct resource *wanted);

/* Makes the call at hand less likely to take this result again. */
void builder_note_taken(struct builder *builder, uint32_t id);

/* Gives a resource argument a result, which may add a maker, or else a special value. */
void builder_fill_resource(struct builder *builder, struct arg *arg);

/* For a plus[] that has a result, picks what is added to it. */
void builder_fill_addend(struct builder *builder, struct arg *arg);

/* May add a call that creates a file, so that the first file name leads somewhere. */
void builder_provide_file(struct builder *builder);

/* Makes one of the call's lengths wrong, if it has any. */
void builder_skew_length(struct builder *builder, struct call *call);
