#include "prog/mutate/mutate.h"

#include "prog/core/layout.h"
#include "prog/core/walk.h"
#include "prog/generate/random.h"
#include "prog/mutate/alter.h"
#include "prog/mutate/growth.h"
#include "prog/mutate/splice.h"

/* How far past its length a splice or an insertion may take a program. */
#define SLACK 3

struct prog *prog_generate(const struct choice_table *choice_table, struct rng *rng, size_t length)
{
	struct prog *prog = prog_new();
	struct builder builder;

	builder_init(&builder, prog, choice_table, rng);
	growth_add_unrelated(&builder);
	while (prog->length < MIN(length, WIRE_MAX_CALLS)) {
		if (rng_one_in(rng, builder.inventory.result_count ? 25 : 6))
			growth_add_unrelated(&builder);
		else
			growth_add(&builder, false);
	}
	growth_maybe_race(&builder);
	growth_maybe_drop_privileges(&builder);
	layout_settle(prog);
	return prog;
}

struct prog *prog_generate_call(const struct choice_table *choice_table, struct rng *rng,
				const struct syscall *syscall)
{
	struct prog *prog = prog_new();
	struct builder builder;

	builder_init(&builder, prog, choice_table, rng);
	builder.faithful = true;
	builder_add_call(&builder, syscall, 0, 0);
	layout_settle(prog);
	return prog;
}

struct orphans {
	struct builder *builder;
	uint32_t lost;
};

static bool adopt_orphan(const struct place *place, void *data)
{
	const struct orphans *orphans = data;
	struct arg *arg = place->arg;

	if (arg->uses == orphans->lost && arg->type->kind == TYPE_RESOURCE) {
		uint32_t id = builder_find_result(orphans->builder, arg->type->resource);

		arg->uses = id ? id : arg->uses;
	}
	return true;
}

/* The calls that used what it returned turn to another result, if there is one. */
static bool remove_call(struct builder *builder)
{
	struct prog *prog = builder->prog;

	if (prog->length < 2)
		return false;

	/* Without its maker, most of a program is lost. */
	size_t index = rng_below(builder->rng, prog->length);
	for (int tries = 0; tries < 2 && prog_syscall(prog, index)->make_count; tries++)
		index = rng_below(builder->rng, prog->length);

	struct orphans orphans = { builder, prog->calls[index]->defines };
	prog_remove(prog, index);
	inventory_take(&builder->inventory, prog);
	for (; index < prog->length; index++) {
		builder_begin(builder, prog_syscall(prog, index), index);
		walk_call(prog->calls[index], adopt_orphan, &orphans);
	}
	return true;
}

/* One step, which adds no calls but makers to a program that has @limit of them. */
static bool mutate_once(struct builder *builder, const struct prog *donor, size_t limit)
{
	size_t length = builder->prog->length;
	unsigned roll = rng_below(builder->rng, 100);

	/* A program is kept for what its last calls do, and the first ones set that up. */
	if (roll < 60)
		return alter_call(builder, length - 1 - random_low(builder->rng, length));
	if (roll < 66 || length >= limit)
		return remove_call(builder);
	if (roll < 84)
		return donor && splice_donor(builder, donor, limit - length);
	growth_add(builder, true);
	return true;
}

struct prog *prog_mutate(const struct prog *prog, const struct prog *donor,
			 const struct choice_table *choice_table, struct rng *rng, size_t length)
{
	struct prog *copy = prog_clone(prog);
	size_t target = MIN(length, WIRE_MAX_CALLS), limit = MIN(target + SLACK, WIRE_MAX_CALLS);
	struct builder builder;

	builder_init(&builder, copy, choice_table, rng);
	/* Growth is a change in itself, and does best on a state that is known to be deep. */
	if (copy->length >= target || random_percent(rng, 65)) {
		bool changed = false;

		for (int tries = 0; tries < 16 && (!changed || rng_one_in(rng, 3)); tries++)
			changed |= mutate_once(&builder, donor, limit);
	}
	while (prog->length < target && copy->length < target)
		growth_add(&builder, true);
	growth_maybe_race(&builder);
	growth_maybe_drop_privileges(&builder);
	layout_settle(copy);
	return copy;
}

/* Grows by at least one call, whatever @length is. */
static size_t length_to_reach(const struct prog *prog, size_t length)
{
	return MIN(MAX(length, prog->length + 1), WIRE_MAX_CALLS);
}

struct prog *prog_repeat_call(const struct prog *prog, size_t index,
			      const struct choice_table *choice_table, struct rng *rng,
			      size_t length)
{
	struct prog *copy = prog_clone(prog);
	struct builder builder;

	while (copy->length > index + 1)
		prog_remove(copy, index + 1);
	length = length_to_reach(copy, length);
	builder_init(&builder, copy, choice_table, rng);
	/* A call that works only once must get its first turn with new arguments too. */
	if (rng_one_in(rng, 2))
		alter_call(&builder, index);
	while (copy->length < length)
		growth_add_variation(&builder,
				     copy->length - 1 - random_low(rng, copy->length - index));
	layout_settle(copy);
	return copy;
}

struct prog *prog_extend_by_pairs(const struct prog *prog, const struct pairs *pairs,
				  const struct choice_table *choice_table, struct rng *rng,
				  size_t length)
{
	struct prog *copy = prog_clone(prog);
	struct builder builder;

	length = length_to_reach(copy, length);
	builder_init(&builder, copy, choice_table, rng);
	while (copy->length < length) {
		size_t index = copy->length - 1 - random_low(rng, copy->length);
		const struct syscall *next = pairs_pick_next(pairs, rng, prog_syscall(copy, index));

		if (next && chooser_use(choice_table, next) == CALL_CHOSEN)
			builder_add_call(&builder, next, copy->length, 0);
		else
			growth_add(&builder, false);
	}
	layout_settle(copy);
	return copy;
}

struct prog *prog_with_fault(const struct prog *prog, size_t index, unsigned nth,
			     const struct choice_table *choice_table, struct rng *rng,
			     size_t length)
{
	struct prog *copy = prog_clone(prog);
	struct builder builder;

	length = length_to_reach(copy, length);
	builder_init(&builder, copy, choice_table, rng);
	copy->calls[index]->fail_nth = nth;
	while (copy->length < length)
		growth_add(&builder, false);
	layout_settle(copy);
	return copy;
}
