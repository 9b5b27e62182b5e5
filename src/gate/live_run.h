/* Launches a command or attaches to a process, runs the load, and waits for the end. */
#pragma once
#include "gate/load/tracing.h"

/* Fills in the session of @tracing. Whatever goes wrong becomes a gap in its trace. */
void live_run(struct tracing *tracing, const struct sink *sink);
