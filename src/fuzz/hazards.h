/*
 * Keeps known crashes from eating a run. Each has a pattern of calls, which new programs are kept
 * from for a while after it strikes, and for longer each time.
 */
#pragma once
#include "prog/text/script.h"

struct hazards;

struct hazards *hazards_new(void);
void hazards_free(struct hazards *hazards); /* accepts NULL */

/*
 * The crash @title has struck at @now, in seconds. @prog and @suspect are the program and the call
 * at fault; either may be NULL.
 */
void hazards_strike(struct hazards *hazards, const char *title, const struct prog *prog,
		    const struct syscall *suspect, double now);

/* From now on its pattern is its reproducer's, and no guess. */
void hazards_learn(struct hazards *hazards, const char *title, const struct script *reproducer,
		   double now);

/* Removes from @prog the call that completes each pattern that is avoided at @now. */
void hazards_defuse(const struct hazards *hazards, struct prog *prog, double now);
