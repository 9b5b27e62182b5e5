/*
 * The state of a program that is being generated or mutated, and the steps that add to it. A maker
 * is a call that is added only to make a resource or a file which another call needs.
 */
#pragma once
#include "prog/core/walk.h"
#include "prog/generate/choice_table.h"
#include "prog/generate/value_pool.h"

/* The state of the current call. It is saved while a maker is built for that call. */
struct call_state {
	const struct syscall *syscall;
	uint32_t preferred; /* the result that it was picked for, or 0 */
	uint32_t taken[4];  /* the results that it has taken last */
	size_t taken_count;
	size_t names;  /* file names that could have been repeated */
	size_t values; /* generated so far; a call that has many gets only what it must have */
};

struct builder {
	struct prog *prog;
	const struct choice_table *table;
	struct rng *rng;
	struct value_pool pool;
	uint32_t first_new_id; /* the results below it came with the program */
	bool valid_only; /* no wrong length or flag, and no resource missing or of the wrong kind */

	size_t position; /* where the current call is or will be; makers go in before it */
	struct call_state current;
	size_t makers_left;

	/* The resources that are being made, outermost first. NULL stands for a file. */
	const struct resource *making[MAX_MAKER_DEPTH];
	size_t maker_depth;
};

void builder_init(struct builder *builder, struct prog *prog, const struct choice_table *table,
		  struct rng *rng);

/* Starts work on a call of @syscall at @position. */
void builder_begin(struct builder *builder, const struct syscall *syscall, size_t position);

/* Inserts @call at the builder's position, and moves past it. */
void builder_insert(struct builder *builder, struct call *call);

/* Generates a call, and any makers that it needs, at @position. There must be room for one. */
void builder_add_call(struct builder *builder, const struct syscall *syscall, size_t position,
		      uint32_t preferred);

/* Grows with the chance that the call which is to make the result succeeds. */
unsigned builder_result_weight(const struct builder *builder, const struct pool_result *result);

/* An earlier result that is a @wanted or, with @or_parent, of a more general kind; or 0. */
uint32_t builder_find_result(struct builder *builder, const struct resource *wanted,
			     bool or_parent);

/* Makes the current call less likely to take this result again. */
void builder_note_taken(struct builder *builder, uint32_t id);

/* Gives a resource argument a result, which may add a maker, or else a special value. */
void builder_fill_resource(struct builder *builder, struct arg *arg);

/* For a plus[] that has a result, picks what is added to it. */
void builder_fill_addend(struct builder *builder, struct arg *arg);

/* May add a call that creates a file, so that the first file name leads somewhere. */
void builder_provide_file(struct builder *builder);

/* Draws one of the call's arguments. Only @arg, which may be NULL, and @depth are set. */
typedef unsigned arg_weight(const struct arg *arg, void *data);
struct place builder_pick_arg(struct builder *builder, const struct call *call, arg_weight *weigh,
			      void *data);

/* Makes one of the call's lengths wrong, if it has any. */
void builder_corrupt_length(struct builder *builder, struct call *call);
