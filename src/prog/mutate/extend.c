/* The functions of mutate.h that keep a program's start and add calls for one purpose. */
#include "prog/mutate/mutate.h"

#include "prog/core/layout.h"
#include "prog/core/results.h"
#include "prog/generate/disks.h"
#include "prog/generate/insert.h"
#include "prog/generate/mutate_args.h"

/* Grows by at least one call, whatever @length is. */
static size_t length_to_reach(const struct prog *prog, size_t length)
{
	return MIN(MAX(disks_program_length(prog, length), prog->length + 1), WIRE_MAX_CALLS);
}

struct prog *prog_repeat_call(const struct prog *prog, size_t index,
			      const struct choice_table *table, struct rng *rng, size_t length)
{
	struct prog *copy = prog_clone(prog);
	struct builder builder;

	while (copy->length > index + 1)
		prog_remove(copy, index + 1);
	length = length_to_reach(copy, length);
	builder_init(&builder, copy, table, rng);
	/* A call that works only once must get its first turn with new arguments too. */
	if (rng_one_in(rng, 2))
		mutate_args(&builder, index);
	while (copy->length < length)
		insert_mutated_copy(&builder,
				    copy->length - 1 - random_low(rng, copy->length - index));
	layout_finish(copy);
	return copy;
}

struct prog *prog_extend_by_pairs(const struct prog *prog, const struct pairs *pairs,
				  const struct choice_table *table, struct rng *rng, size_t length)
{
	struct prog *copy = prog_clone(prog);
	struct builder builder;

	length = length_to_reach(copy, length);
	builder_init(&builder, copy, table, rng);
	while (copy->length < length) {
		size_t index = copy->length - 1 - random_low(rng, copy->length);
		const struct syscall *next = pairs_pick_next(pairs, rng, prog_syscall(copy, index));

		if (next && choice_table_use(table, next) == CALL_CHOSEN)
			builder_add_call(&builder, next, copy->length, 0);
		else
			insert_related_call(&builder, false);
	}
	layout_finish(copy);
	return copy;
}

struct prog *prog_with_fault(const struct prog *prog, size_t index, unsigned nth,
			     const struct choice_table *table, struct rng *rng, size_t length)
{
	struct prog *copy = prog_clone(prog);
	struct builder builder;

	length = length_to_reach(copy, length);
	builder_init(&builder, copy, table, rng);
	copy->calls[index]->fail_nth = nth;
	while (copy->length < length)
		insert_related_call(&builder, false);
	layout_finish(copy);
	return copy;
}

struct prog *prog_with_hold(const struct prog *prog, size_t index, unsigned point, bool with_twin)
{
	struct prog *copy = prog_clone(prog);
	struct call *held = copy->calls[index];

	/* The first of the two is the copy, so that later calls still get their results. */
	if (with_twin) {
		held = call_copy(copy, held);
		results_renew(copy, held);
		prog_insert(copy, index, held);
	}
	held->async = true;
	held->hold = point;
	layout_finish(copy);
	return copy;
}

void prog_grow(struct prog *prog, const struct choice_table *table, struct rng *rng, size_t length)
{
	struct builder builder;

	builder_init(&builder, prog, table, rng);
	while (prog->length < MIN(length, WIRE_MAX_CALLS))
		insert_related_call(&builder, false);
	layout_finish(prog);
}
