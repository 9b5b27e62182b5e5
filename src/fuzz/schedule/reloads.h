/* Now and then, a program unloads the user's module and loads it again. Each costs a guest. */
#pragma once
#include "prog/generate/generate.h"
#include "vm/transport/job.h"

/* The user's own variant of a call that leaves modules, unless @filter rules it out; or NULL. */
const struct syscall *reloads_find_call(const struct catalog *catalog,
					const struct call_filter *filter);

/* Of one guest's thread. */
struct reloads {
	double due;        /* on the run's clock; 0 until the search has begun */
	unsigned next_nth; /* the allocation of the load that is to fail; or 0 */
};

/*
 * NULL unless one is due at @now. @reload comes first, when no descriptor holds the module.
 * Generated calls follow it.
 */
struct prog *reloads_next(struct reloads *reloads, const struct syscall *reload,
			  const struct choice_table *table, struct rng *rng, double now);

/* For each such program that has finished. */
void reloads_see(struct reloads *reloads, const struct job *job);
