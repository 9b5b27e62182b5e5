/* Makes new programs, from nothing or from old ones. Only the seed decides the outcome. */
#pragma once
#include "base/rng.h"
#include "prog/mutate/pairs.h"
#include "prog/select/paths.h"
#include "prog/select/selection.h"

/* Picks calls, favouring those that act on the resources which a program already has. */
struct choice_table;
typedef struct choice_table ChoiceTable;

struct choice_table *choice_table_new(const struct catalog *catalog, const enum call_use *uses);
/* From now on, multiplies each call's chance by its entry in @favour, which is above 0. */
void choice_table_set_weights(struct choice_table *choice_table, const double *favour);

/* Borrows @paths, for glob[] arguments. Without them those are any string. */
void choice_table_set_paths(struct choice_table *choice_table, struct paths *paths);

void choice_table_free(struct choice_table *choice_table); /* accepts NULL */

/* A program of about @length calls. */
struct prog *prog_generate(const struct choice_table *choice_table, struct rng *rng, size_t length);

/* @syscall, which is the last call, after only the calls that make what it needs. */
struct prog *prog_generate_call(const struct choice_table *choice_table, struct rng *rng,
				const struct syscall *syscall);

/*
 * A changed copy of @prog. A @prog shorter than @length grows to about that, with calls that
 * use its resources or are spliced from @donor, which may be NULL.
 */
struct prog *prog_mutate(const struct prog *prog, const struct prog *donor,
			 const struct choice_table *choice_table, struct rng *rng, size_t length);

/* @prog up to its call at @index, and then that call again and again, with other arguments. */
struct prog *prog_repeat_call(const struct prog *prog, size_t index,
			      const struct choice_table *choice_table, struct rng *rng,
			      size_t length);

/* @prog, and then calls that have needed the ones that it has. */
struct prog *prog_extend_by_pairs(const struct prog *prog, const struct pairs *pairs,
				  const struct choice_table *choice_table, struct rng *rng,
				  size_t length);

/* @prog with the @nth fault injected in its call at @index, and then calls on what that left. */
struct prog *prog_with_fault(const struct prog *prog, size_t index, unsigned nth,
			     const struct choice_table *choice_table, struct rng *rng,
			     size_t length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChoiceTable, choice_table_free)
