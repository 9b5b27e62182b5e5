#include "prog/mutate/mutate.h"

#include "prog/core/any.h"
#include "prog/core/layout.h"
#include "prog/core/walk.h"
#include "prog/generate/disks.h"
#include "prog/generate/insert.h"
#include "prog/generate/mutate_args.h"
#include "prog/mutate/splice.h"

/* What a mutation is given. The program to change is builder->prog. */
struct mutator {
	struct builder *builder;
	const struct prog *donor; /* another program of the corpus, or NULL */
	size_t room;              /* how many calls the program may still gain */
};

/* A program is in the corpus for what its last calls do, so those are changed most often. */
static bool change_arguments(const struct mutator *mutator)
{
	struct builder *builder = mutator->builder;
	size_t length = builder->prog->length;

	return mutate_args(builder, length - 1 - random_low(builder->rng, length));
}

struct replacement {
	struct builder *builder;
	uint32_t lost;
	const struct resource *kind; /* or NULL */
};

static bool replace_lost_result(const struct place *place, void *data)
{
	const struct replacement *replacement = data;
	struct arg *arg = place->arg;

	if (arg->uses != replacement->lost)
		return true;

	const struct resource *wanted = type_wanted_kind(arg->type, replacement->kind);
	if (wanted)
		arg->uses = builder_find_result(replacement->builder, wanted, false) ?: arg->uses;
	return true;
}

/* The calls that used its result get another result, if there is one. */
static bool remove_call(const struct mutator *mutator)
{
	struct builder *builder = mutator->builder;
	struct prog *prog = builder->prog;

	if (prog->length < 2)
		return false;

	size_t index = rng_below(builder->rng, prog->length);
	for (int tries = 0; tries < REMOVE_REDRAWS && prog_syscall(prog, index)->make_count;
	     tries++)
		index = rng_below(builder->rng, prog->length);

	const struct type *ret = prog_syscall(prog, index)->ret;
	struct replacement replacement = { builder, prog->calls[index]->defines,
					   ret ? ret->resource : NULL };
	prog_remove(prog, index);
	value_pool_rebuild(&builder->pool, prog);
	for (; index < prog->length; index++) {
		builder_begin(builder, prog_syscall(prog, index), index);
		walk_call(prog->calls[index], replace_lost_result, &replacement);
	}
	return true;
}

static bool splice(const struct mutator *mutator)
{
	return mutator->donor && splice_donor(mutator->builder, mutator->donor, mutator->room);
}

static bool insert_call(const struct mutator *mutator)
{
	insert_related_call(mutator->builder, true);
	return true;
}

/* Every mutation. A new one is a function and a row; it returns whether it changed anything. */
static const struct mutation {
	bool (*apply)(const struct mutator *mutator);
	unsigned weight;
	bool adds_calls; /* if the program has no room, a call is removed instead */
} mutations[] = {
	{ change_arguments, 60, false }, /* keeps the state that the program has reached */
	{ remove_call, 6, false },       /* low, since corpus programs are already minimised */
	{ splice, 18, true },
	{ insert_call, 16, true },
};

/* A program that has @limit calls gains no more, except for makers. */
static bool mutate_once(struct builder *builder, const struct prog *donor, size_t limit)
{
	struct mutator mutator = { builder, donor, limit - MIN(builder->prog->length, limit) };
	const struct mutation *row = mutations;
	unsigned total = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(mutations); i++)
		total += mutations[i].weight;
	for (unsigned roll = rng_below(builder->rng, total); roll >= row->weight; row++)
		roll -= row->weight;
	return row->adds_calls && !mutator.room ? remove_call(&mutator) : row->apply(&mutator);
}

struct prog *prog_mutate(const struct prog *prog, const struct prog *donor,
			 const struct choice_table *table, struct rng *rng, size_t length)
{
	struct prog *copy = prog_clone(prog);
	size_t target = MIN(disks_program_length(prog, length), WIRE_MAX_CALLS);
	size_t limit = MIN(target + LENGTH_SLACK, WIRE_MAX_CALLS);
	struct builder builder;

	builder_init(&builder, copy, table, rng);
	if (copy->length >= target || random_percent(rng, MUTATE_SHORT_PERCENT)) {
		bool changed = false;

		for (int tries = 0;
		     tries < MUTATE_TRIES && (!changed || rng_one_in(rng, MUTATE_AGAIN_ONE_IN));
		     tries++)
			changed |= mutate_once(&builder, donor, limit);
	}
	while (prog->length < target && copy->length < target)
		insert_related_call(&builder, true);
	generate_call_properties(&builder);
	layout_finish(copy);
	return copy;
}
