/*
 * Keeps known crashes from using up a run. Each crash has a pattern of calls. New programs avoid
 * the pattern for a while after the crash happens, and for longer each time. Threads may use it
 * together.
 */
#pragma once
#include "prog/text/script.h"

struct avoided_calls;

struct avoided_calls *avoided_calls_new(void);
void avoided_calls_free(struct avoided_calls *avoided); /* accepts NULL */

/* The run has @count calls. With few, it does without one for a shorter time. */
void avoided_calls_set_enabled(struct avoided_calls *avoided, size_t count);

/*
 * The crash @title happened at @now, in seconds. @prog and @suspect are the program and the call
 * at fault; either may be NULL.
 */
void avoided_calls_hit(struct avoided_calls *avoided, const char *title, const struct prog *prog,
		       const struct syscall *suspect, double now);

/* From now on the pattern is that of its reproducer, and no longer a guess. */
void avoided_calls_learn(struct avoided_calls *avoided, const char *title,
			 const struct script *reproducer, double now);

/* Removes from @prog the call that completes each pattern that is avoided at @now. */
void avoided_calls_remove(struct avoided_calls *avoided, struct prog *prog, double now);
