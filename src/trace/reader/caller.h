/* Who makes a call. What /proc has told of the thread is kept, since asking is slow. */
#pragma once
#include "trace/event.h"

/* Set @tid and leave the rest 0; and again when its name or its namespaces may have changed. */
struct caller {
	int tid;
	struct process process;
	bool is_nested; /* its pid namespace is not ours */
	uint32_t namespaces[NAMESPACE_COUNT];
};

/* The call that ptrace has stopped a thread in. */
struct held_call {
	struct caller *caller;
	unsigned slot;
	uint32_t number;
	uint64_t arguments[EVENT_ARGUMENTS]; /* as they are in the registers */
};

const struct process *caller_process(struct caller *caller);
uint32_t caller_namespace(struct caller *caller, enum namespace_kind kind);

/* Sets the group and the namespaces of @event. Those of a thread that is gone stay as they are. */
void caller_describe(struct caller *caller, struct event *event);
