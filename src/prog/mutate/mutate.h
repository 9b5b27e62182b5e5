/* Makes new programs from existing ones. Only the seed decides the outcome. */
#pragma once
#include "prog/generate/generate.h"
#include "prog/mutate/pairs.h"

/*
 * A changed copy of @prog. A @prog shorter than @length grows to about that, with calls that
 * use its resources or are spliced from @donor, which may be NULL.
 */
struct prog *prog_mutate(const struct prog *prog, const struct prog *donor,
			 const struct choice_table *table, struct rng *rng, size_t length);

/* @prog up to its call at @index, and then that call again and again, with other arguments. */
struct prog *prog_repeat_call(const struct prog *prog, size_t index,
			      const struct choice_table *table, struct rng *rng, size_t length);

/* @prog, and then calls that have needed the ones that it has. */
struct prog *prog_extend_by_pairs(const struct prog *prog, const struct pairs *pairs,
				  const struct choice_table *table, struct rng *rng, size_t length);

/* @prog with the @nth fault injected in its call at @index, and then calls on what that left. */
struct prog *prog_with_fault(const struct prog *prog, size_t index, unsigned nth,
			     const struct choice_table *table, struct rng *rng, size_t length);

/* @prog with its call at @index held at @point, while the next call or a copy of it runs. */
struct prog *prog_with_hold(const struct prog *prog, size_t index, unsigned point, bool with_twin);

/* Appends calls to @prog that use what it has made, up to about @length. */
void prog_grow(struct prog *prog, const struct choice_table *table, struct rng *rng, size_t length);
