/* Reports a gap when a program does something that ptrace cannot follow, or that ptrace changes. */
#pragma once
#include "trace/reader/caller.h"
#include "trace/trace.h"

/* Whether the tracer must stop at this call (which may be NULL) to see such things. */
bool interference_concerns(const char *call);

/* At the entry of any call. Adds a gap to @trace if there is cause. */
void interference_check_call(const struct held_call *call, struct trace *trace);

/* When @caller has begun to run a new program. */
void interference_check_program(struct caller *caller, struct trace *trace);
