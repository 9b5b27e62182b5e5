/* Reads what strace wrote: logs, the files of -ff, and the tables of -c and -C. */
#pragma once
#include "trace/trace.h"

/*
 * Adds up @paths, of which a folder stands for its files and "-" for stdin. A file that is not
 * strace's fails with FAILURE_INPUT. One that is incomplete leaves a gap in @trace.
 */
bool strace_read(char *const *paths, const struct sink *sink, struct trace *trace, GError **err);
