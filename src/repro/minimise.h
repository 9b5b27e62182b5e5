/* Cuts a script that crashes down to what the crash needs. */
#pragma once
#include "repro/trials.h"

/*
 * Makes the best script smaller: its waits, programs, calls and then arguments. Unless the trials
 * ran out of time, it ends with every single call tried and found to be needed.
 */
void minimise_script(struct trials *trials);

/*
 * A crash in the second repeat may only need what the first left behind. This then writes the two
 * out with no repeats, and minimises that.
 */
void minimise_unroll(struct trials *trials);
