/* Threads that make a program's async calls, so that they overlap with its later ones. */
#pragma once
#include "guest/executor/call.h"

#include <sys/types.h>

#define HELPER_COUNT (WIRE_LANE_THREADS - 1)

enum helper_state {
	HELPER_FREE,
	HELPER_BUSY,
	HELPER_DONE,
};

/* The worker sets the first two fields, and zeros the rest. The thread starts on first use. */
struct helper {
	struct caller_plan plan;
	unsigned cpu_count;

	bool started, has_hold;
	pid_t thread;
	uint32_t state;
	struct caller caller;
	struct call call;
};

/* Hands @call to a free helper, and lets it begin or get to its hold. False if none is free. */
bool helpers_begin(struct helper *helpers, const struct call *call);

/* Ends each hold, and gives those calls a moment to finish. */
void helpers_release(struct helper *helpers);

/* Signals the helper if it is in a call, and returns whether it was. */
bool helper_interrupt(const struct helper *helper);

/*
 * Waits for the call of a helper that is not free, and interrupts it if it is still blocked
 * after @patience_us. Returns whether it had to. The helper is then free, and holds the result.
 */
bool helper_finish(struct helper *helper, uint32_t patience_us);
