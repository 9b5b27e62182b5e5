/* Finds a first script that crashes again, by trying ever more of the recent programs. */
#pragma once
#include "repro/trials.h"

#define GUESS_REPEAT_MS 3000

/* The script of the first guess: what was running. */
struct script *guesses_first_script(const struct script *recent);

/*
 * Goes on from guess *@guess, which starts as 0, until the trials have a new best script. False if
 * no guess is left below @limit. Each guess adds a line to @log.
 */
bool guesses_try(struct trials *trials, const struct script *recent, size_t *guess, size_t limit,
		 GString *log);
