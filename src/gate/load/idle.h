/* Keeps tracing a server after its load, to record the work that its timers start. */
#pragma once
#include "gate/load/tracing.h"

/* Notes how long @pids are to sleep. An attach by ptrace hides that, so call it before one too. */
void idle_note_sleepers(struct tracing *tracing, const GArray *pids);

/* Fills in the session's idle round. A signal or the timeout only ends it early. */
void idle_run(struct tracing *tracing);
