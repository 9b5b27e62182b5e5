/* What the calls of a log do to a table of descriptors. */
#pragma once
#include "trace/strace/tasks/descriptors.h"

/* A call that has returned, and where its caller is. */
struct descriptor_call {
	const struct strace_call *call;
	int error;
	uint32_t network;
	bool own_pids; /* the caller numbers processes as strace does */
};

typedef void descriptor_call_fn(struct descriptors *table, const struct descriptor_call *made);

/* What applies a call of that name to a table. It is never NULL. */
descriptor_call_fn *descriptor_call_follower(const char *name);
