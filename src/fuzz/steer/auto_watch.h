/*
 * `--watch auto`. It tries many fields of the functions that the corpus has reached, sees which
 * of them vary and yet take few values, and chooses among those.
 */
#pragma once
#include "focus/focus.h"
#include "fuzz/tuning.h"
#include "store/store.h"
#include "vm/transport/job.h"
#include "watch/resolve.h"

struct auto_watch;

/* All of it is borrowed. */
struct auto_watch_spec {
	struct resolver *resolver;
	struct store *store;
	const struct focus *focus; /* or NULL */
	const GPtrArray *modules;
	const GPtrArray *given; /* the user's own watches, which come first in hits */
};

/* NULL if no reached function has a field to try. */
struct auto_watch *auto_watch_new(const struct auto_watch_spec *spec);
void auto_watch_free(struct auto_watch *auto_watch); /* accepts NULL */

/* The watches to try. The array frees them. */
GPtrArray *auto_watch_trials(const struct auto_watch *auto_watch);

void auto_watch_observe(struct auto_watch *auto_watch, const struct job *job);

/* The best of the trials, narrowed, in a new array that frees them. It may be empty. */
GPtrArray *auto_watch_choose(const struct auto_watch *auto_watch, unsigned *noisy_fields);
