/* Finds a first script that gives a crash again, from the cheapest guess to the dearest. */
#pragma once
#include "repro/trials.h"

#define LADDER_REPEAT_MS 3000

/* The script of the first rung: what was running. */
struct script *ladder_first_script(const struct script *recent);

/*
 * Goes on from rung *@rung, which starts as 0, until the trials have a new best script. False if
 * no rung is left below @limit. Each rung adds a line to @log.
 */
bool ladder_climb(struct trials *trials, const struct script *recent, unsigned workers,
		  size_t *rung, size_t limit, GString *log);
