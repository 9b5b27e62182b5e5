/* Takes hold of the threads that ptrace is to follow. */
#pragma once
#include "trace/tracer.h"

/* The root, and for an attach its family. Each then reports a stop to the calling thread. */
bool seize_all(const struct tracing *tracing, GError **err);
