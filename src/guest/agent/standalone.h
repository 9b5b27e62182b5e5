/* Runs the scratch file, a reproducer that was compiled from C, in place of workers. */
#pragma once
#include "guest/agent/health.h"

_Noreturn void standalone_run(struct health *health, const struct wire_start *start);
