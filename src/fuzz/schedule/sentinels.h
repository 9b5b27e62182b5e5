/*
 * The calls that the catalog marks `sentinel`, whose answers never change in a sound kernel. Each
 * guest makes them at its start and then in regular rounds, and an oracle compares the answers.
 */
#pragma once
#include "fuzz/calls/enabled_calls.h"

/* Those of one guest's thread. */
struct sentinels {
	GPtrArray *calls;           /* of struct syscall */
	const struct syscall *lost; /* the last that did not return, unless it has since */
	size_t next;
	unsigned jobs_to_wait;
};

/* Takes those that @uses has in use. */
void sentinels_init(struct sentinels *sentinels, const struct catalog *catalog,
		    const enum call_use *uses);
void sentinels_clear(struct sentinels *sentinels); /* accepts all zeros */

/* Begins a round, as for a new guest. */
void sentinels_restart(struct sentinels *sentinels);

/* NULL between two rounds. */
struct job *sentinels_next(struct sentinels *sentinels, const struct choice_table *choice_table,
			   struct rng *rng);

/* Drops a sentinel that kills two guests in a row, or it would be all that any guest ran. */
void sentinels_finish(struct sentinels *sentinels, const struct job *job);
