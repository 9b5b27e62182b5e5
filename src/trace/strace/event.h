/* Reads events from the arguments that strace printed. */
#pragma once
#include "trace/sink.h"
#include "trace/strace/tasks/context.h"

/* A call that is over, and who made it. */
struct finished_call {
	const char *name;
	const struct shape *shape;
	const struct strace_call *call; /* whose result is NULL if it never returned */
	int error;
	struct process process;
	const struct context *context; /* as the call left it */
};

/* Reads the flags that the call's shape names. Fails if some cannot be read. */
bool strace_read_flags(const char *name, const struct shape *shape, const struct strace_call *call,
		       uint64_t *flags);

/* Whether it is one of those that WANT_EVENT asks for, as far as can be told without an event. */
bool strace_call_may_matter(const struct finished_call *finished, const struct sink *sink);

/* Its event, or for sendmmsg one for each message. The caller unrefs the array, which owns them. */
GPtrArray *strace_events(const struct finished_call *finished);
