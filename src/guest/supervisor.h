/* Keeps one worker alive on each lane, and ends a worker that is stuck. */
#pragma once
#include "wire/shared.h"

_Noreturn void supervisor_run(struct wire_shared *shared, const struct wire_start *start);
