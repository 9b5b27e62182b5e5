/* Which calls of a program can visibly affect each other. A set of calls has a bit for each. */
#pragma once
#include "prog/core/tree.h"

struct dependencies {
	uint64_t makers[WIRE_MAX_CALLS];  /* the calls whose results it uses */
	uint64_t related[WIRE_MAX_CALLS]; /* those, its users, and any that share a name or page */
};

void dependencies_find(struct dependencies *dependencies, const struct prog *prog);

/* The calls of @among that are connected to the one at @index, itself included. */
uint64_t dependencies_reach(const struct dependencies *dependencies, size_t index, uint64_t among);

/* A new program of the call at @index, which is its last, and the earlier ones that it reaches. */
struct prog *prog_slice(const struct prog *prog, size_t index);

/* A copy with only the calls that have their bit in @calls, which must be at least one. */
struct prog *prog_subset(const struct prog *prog, uint64_t calls);
