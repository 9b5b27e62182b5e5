/* Repeats the load as often as retries or a recording need, and keeps its rounds. */
#pragma once
#include "gate/load/tracing.h"

void rounds_run_for_gate(struct tracing *tracing);
void rounds_run_for_record(struct tracing *tracing);

/* Whether the load was served. If it was not, more tracing cannot change the verdict. */
bool rounds_went_well(struct tracing *tracing);
