/* Now and then, a program unloads the user's module and loads it again. Each costs a guest. */
#pragma once
#include "fuzz/calls/avoided_calls.h"
#include "prog/generate/generate.h"
#include "vm/transport/job.h"

struct reload_spec {
	const struct catalog *catalog;
	struct avoided_calls *avoided;
	const struct syscall
		*call; /* or NULL for no reloads. Only the user's own is made regularly */
	char *const
		*modules; /* each allocation of their loads fails in turn; NULL, or ends with it */
};

/* The user's own variant of a call that leaves modules, or else the catalog's; or NULL. */
const struct syscall *reloads_find_call(const struct catalog *catalog,
					const struct call_filter *filter);

/* Of one guest's thread. Starts as all zeros. */
struct reloads {
	double due;    /* on the run's clock; 0 until the search has begun */
	size_t module; /* the index of the one whose allocations are failing */
	unsigned nth;  /* the last that failed */
};

/*
 * NULL unless one is due at @now. The reload comes first, when no descriptor holds the module.
 * Generated calls follow it.
 */
struct job *reloads_next(struct reloads *reloads, const struct reload_spec *spec,
			 const struct choice_table *table, struct rng *rng, double now);

/* For each such job that has finished. */
void reloads_see(struct reloads *reloads, const struct job *job);

/* For each that its guest did not get to. */
void reloads_retry(struct reloads *reloads, const struct job *job);
