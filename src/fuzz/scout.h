/*
 * `--watch auto`. It tries many fields of the functions that the corpus has reached, sees which
 * of them vary and yet take few values, and chooses among those.
 */
#pragma once
#include "focus/focus.h"
#include "store/store.h"
#include "vm/transport/job.h"
#include "watch/resolve.h"

struct scout;

/* All of it is borrowed. */
struct scout_spec {
	struct resolver *resolver;
	struct store *store;
	const struct focus *focus; /* or NULL */
	const GPtrArray *modules;
	const GPtrArray *given; /* the user's own watches, which come first in sightings */
};

/* NULL if no reached function has a field to try. */
struct scout *scout_new(const struct scout_spec *spec);
void scout_free(struct scout *scout); /* accepts NULL */

/* The watches to try. The array frees them. */
GPtrArray *scout_trials(const struct scout *scout);

void scout_observe(struct scout *scout, const struct job *job);

/* The best of the trials, narrowed, in a new array that frees them. It may be empty. */
GPtrArray *scout_choose(const struct scout *scout, unsigned *noisy_fields);
