/* Runs the load once. */
#pragma once
#include "gate/load/tracing.h"

/* The session says whether it is HTTP or a command. The counts are the caller's to free. */
struct round round_run(struct tracing *tracing);
