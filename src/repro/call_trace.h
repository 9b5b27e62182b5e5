/* The kernel's functions that one call went through, as a tree. */
#pragma once
#include "kernel/text/textmap.h"
#include "vm/transport/job.h"

/* For the call of @job that was running, or else its last. @job is from a guest that traces. */
void call_trace_print(const struct job *job, const struct textmap *map, GString *out);
