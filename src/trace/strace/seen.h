/* Passes a logged call on to `record --program`, with its texts and lists of numbers. */
#pragma once
#include "base/seen.h"
#include "trace/strace/parse/syntax.h"

void strace_tell(const struct witness *witness, const char *name, int task,
		 const struct strace_call *call);
