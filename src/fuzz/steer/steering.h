/* The focus and the watches of one run, from the options to what guests attach. Not thread-safe. */
#pragma once
#include "fuzz/steer/weights.h"
#include "vm/machine.h"
#include "watch/request.h"

struct steering;

/* All of it is borrowed. */
struct steering_spec {
	struct focus *focus; /* or NULL */
	const struct watch_request *watches;
};

/* Finds what @spec names in a machine that has settled. It does not touch the store. */
struct steering *steering_new(const struct steering_spec *spec, const struct machine *machine,
			      struct run *run, GError **err);
void steering_free(struct steering *steering); /* accepts NULL */

/* For struct store_run. */
const char *steering_digest(const struct steering *steering);

/* What the user chose, by name; empty if nothing. The caller frees it. */
char *steering_focus_text(const struct steering *steering);
char *steering_watches_text(const struct steering *steering);

/* Once the store has begun the run. The result is borrowed. */
struct weights *steering_begin(struct steering *steering);

/*
 * The watches that a guest should have. `auto` changes them; an array that this gave stays valid
 * and unchanged. @optional is set if a guest may go without one that its kernel refuses.
 */
const GPtrArray *steering_watches(const struct steering *steering, bool *optional);

/* Whether steering_see() has anything to do. This never changes once the run has begun. */
bool steering_has_states(const struct steering *steering);

/* Turns the hits of a finished job into signal. Its guest had @watches. */
void steering_see(struct steering *steering, const GPtrArray *watches, struct job *job,
		  double seconds);
