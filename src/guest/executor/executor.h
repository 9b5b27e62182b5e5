/* Runs the operations of one program, and sends each call's result to the host. */
#pragma once
#include "guest/executor/helpers.h"
#include "guest/executor/remote.h"
#include "guest/executor/waker.h"

struct executor {
	struct wire_lane_ends *ends;
	struct caller caller;
	struct waker waker;
	struct remote remote;
	struct helper helpers[HELPER_COUNT];

	/* The program that is running. */
	const struct wire_job *job;
	unsigned leaves, next_call;
	bool last_call_succeeded;
	bool unprivileged;
	bool unsafe; /* it lacks a namespace that it needs, so its calls are not made */
	const struct wire_canaries *canaries; /* in place for the next call, or NULL */
	const struct wire_want_ack *want_ack; /* likewise */
	const struct wire_image *image;       /* likewise */
	bool filled[WIRE_MAX_SLOTS];
	uint64_t slots[WIRE_MAX_SLOTS];
};

/* Makes every signal that can be caught harmless, and a fault in a copy survivable. */
void executor_catch_signals(void);

/* @plan is the worker's own; its helpers take the next indices. Returns 0 or -errno. */
int executor_start(struct executor *executor, struct wire_lane_ends *ends,
		   const struct caller_plan *plan, unsigned cpu_count);

/* Returns what the program left behind, as enum wire_leaves. */
unsigned executor_run(struct executor *executor, const struct wire_job *job);
