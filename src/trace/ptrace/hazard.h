/* What a program can do that ptrace either cannot follow, or would itself disturb. */
#pragma once
#include "trace/ptrace/tracee.h"
#include "trace/trace.h"

/* Whether the tracer must stop at this call (which may be NULL) to see such things. */
bool hazard_watches(const char *call);

/* At the entry of any call. Adds a gap to @trace if there is cause. */
void hazard_check_call(const struct stopped_call *call, bool filtered, struct trace *trace);

/* When @pid has begun to run a new program. */
void hazard_check_program(int pid, struct trace *trace);
