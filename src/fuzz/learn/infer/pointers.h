/*
 * Finds the pointers in an operation's argument, how much lies behind them, and their lengths. A
 * word is given an address in the window of wire/observation.h, whose pages show if it was used.
 */
#pragma once
#include "fuzz/learn/trials/programs.h"

/* @example ends with a call of @operation, which may then have changed. */
void pointers_infer(struct session *session, struct operation *operation,
		    const struct example *example);
