/* Generates arguments, always within the consts, ranges and paths of their description. */
#pragma once
#include "prog/generate/builder.h"

/* Fills an empty @arg that has @depth arguments above it. Lengths are left to lengths_fix(). */
void fill_arg(struct builder *builder, struct arg *arg, unsigned depth);

/* Fills the empty children that @arg has just been given. */
void fill_children(struct builder *builder, struct arg *arg, unsigned depth);

/* An address that the kernel must refuse: mostly NULL. */
uint64_t fill_bad_address(struct rng *rng);
