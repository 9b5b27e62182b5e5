/* Runs the load, as often as it is needed, and adds its rounds to the session. */
#pragma once
#include "gate/load/tracing.h"

void rounds_run(struct tracing *tracing);

/* If not, the verdict is settled, and more watching would tell nothing. */
bool rounds_went_well(struct tracing *tracing);
