/* Makes a reproducer for each known crash that waits for one. */
#pragma once
#include "fuzz/crashes/crashes.h"

/*
 * Makes one attempt, which may take minutes. False if no crash is waiting. Threads may call it
 * together, unlocked.
 */
bool reproducers_attempt_next(const struct crashes_spec *spec);
