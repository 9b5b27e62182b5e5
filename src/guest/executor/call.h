/* Makes one call on the current thread, and tells the host and the plugin which one it is. */
#pragma once
#include "wire/checks.h"

#include <stdbool.h>

struct call {
	long number, args[WIRE_MAX_ARGS];
	union wire_note note; /* zeros for a call of our own */
	bool unprivileged;    /* the worker has dropped its privileges, so a helper must too */
	bool watched, is_32, is_pseudo;
	long child_ms; /* as enter_64() takes it */
	union wire_order order;

	int64_t value;         /* -errno on failure */
	uint8_t broken_canary; /* this and @canary_seen are as in struct wire_result */
	uint64_t canary_seen;
	union wire_checked checked;
	uint64_t ticks;
	uint32_t kcov_count; /* of records in the caller's KCOV buffer, until its next call */
	uint32_t log_size;   /* in the caller's slot, likewise */
};

/* What a thread needs in order to make calls. */
struct caller_plan {
	struct wire_shared *shared;
	struct wire_board *board; /* NULL without watches */
	unsigned index;           /* of its note and its slot */
	bool use_kcov;
	uint64_t *const *kcov_buffers; /* by index: what kcov_prepare() left to inherit */
	unsigned checks;               /* as in struct wire_start */
};

struct caller {
	struct caller_plan plan;
	union wire_note *note;
	struct wire_slot *slot; /* NULL without watches */
	uint32_t thread;
	uint64_t *kcov; /* a count and then records; NULL without KCOV */
};

/* For the thread that will make the calls. Returns 0 or -errno. */
int caller_start(struct caller *caller, const struct caller_plan *plan);

/* Tells the emulator's checks of @event, if there are any, and returns their answer or 0. */
uint64_t caller_tell_checks(const struct caller_plan *plan, enum wire_event event, uint64_t word);

void caller_call(const struct caller *caller, struct call *call);

static inline bool call_failed(const struct call *call)
{
	return call->value < 0 && call->value >= -4095;
}
