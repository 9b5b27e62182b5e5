/* What a program submits to io_uring, as far as /proc shows that while it is stopped. */
#pragma once
#include "trace/reader/reader.h"
#include "trace/trace.h"

/* At the entry of any call. */
void uring_check_call(const struct held_call *call, struct trace *trace);
