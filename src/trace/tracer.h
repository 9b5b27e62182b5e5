/* What a live tracer does for trace/live.h, which runs it on a thread of its own. */
#pragma once
#include "trace/trace.h"

/* All that can change is under @lock. */
struct tracing {
	GMutex lock;
	const struct sink *sink;
	struct trace *trace;
	int root;            /* the process that was launched or attached to */
	GHashTable *running; /* a set of the ids of the traced processes */
	GArray *filter;      /* for a launched command, if open() makes one */
};

struct tracer_ops {
	const char *name;
	bool can_refuse;
	/* Tries the kernel feature; if it is missing, @err says what to do. */
	void *(*open)(struct tracing *tracing, GError **err);
	/* On the tracer's thread. Once this returns, no later call of the root's is missed. */
	bool (*seize)(void *tracer, GError **err);
	/*
	 * On that thread, without the lock. It returns soon, or at a signal: false if every process
	 * has ended. When the thread ends, the processes run on untraced.
	 */
	bool (*step)(void *tracer);
	/* Brings the trace up to date; NULL if it always is. */
	void (*collect)(void *tracer);
	void (*resample)(void *tracer);
	void (*close)(void *tracer);
};

extern const struct tracer_ops tracer_ebpf, tracer_ptrace;
