/* Keeps one worker alive on each lane, and ends a worker that is stuck. */
#pragma once
#include "guest/agent/health.h"

_Noreturn void supervisor_run(struct health *health, const struct wire_start *start,
			      struct wire_board *board);
