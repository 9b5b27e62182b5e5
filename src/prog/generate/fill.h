/* Generates arguments, always within the consts, ranges and paths of their description. */
#pragma once
#include "prog/generate/builder.h"

/*
 * Fills an empty @arg that has @depth arguments above it. Lengths are left to lengths_fix(). Unions
 * with conditions are left to fill_conditional(), since they may depend on later fields.
 */
void fill_arg(struct builder *builder, struct arg *arg, unsigned depth);

/* Fills each union of @call that needs another option. Returns whether there was one. */
bool fill_conditional(struct builder *builder, struct call *call);

/* Fills the empty children that @arg has just been given. */
void fill_children(struct builder *builder, struct arg *arg, unsigned depth);

/* An address that the kernel must refuse: mostly NULL. */
uint64_t fill_bad_address(struct rng *rng);
