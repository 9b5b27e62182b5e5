/* Pairs of calls, learned from minimised programs, in which the second needed the first. */
#pragma once
#include "base/rng.h"
#include "prog/core/prog.h"

struct pairs;

struct pairs *pairs_new(void);
void pairs_free(struct pairs *pairs); /* accepts NULL */

/* @prog is minimal, so the call at @index needed each before it. */
void pairs_learn(struct pairs *pairs, const struct prog *prog, size_t index);

bool pairs_are_known(const struct pairs *pairs);

/* A call that has needed @first, with a chance in proportion to how often; or NULL. */
const struct syscall *pairs_pick_next(const struct pairs *pairs, struct rng *rng,
				      const struct syscall *first);
