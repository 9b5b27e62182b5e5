/* What a program can do that ptrace either cannot follow, or would itself disturb. */
#pragma once
#include "trace/reader/reader.h"
#include "trace/trace.h"

/* Whether the tracer must stop at this call (which may be NULL) to see such things. */
bool hazard_watches(const char *call);

/* At the entry of any call. Adds a gap to @trace if there is cause. */
void hazard_check_call(const struct held_call *call, struct trace *trace);

/* When @caller has begun to run a new program. */
void hazard_check_program(struct caller *caller, struct trace *trace);
