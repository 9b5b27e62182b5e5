/*
 * Makes a blocked call cheap. A thread of the lowest priority shares the worker's vCPU, so it
 * runs when the worker sleeps, and interrupts it. A call that does not block costs nothing.
 * It is a thread and no process because the emulator pays dearly for an address-space switch.
 */
#pragma once
#include "guest/executor/helpers.h"

struct waker {
	pid_t worker;
	const struct helper *helpers;
	uint32_t step;   /* odd while the worker is in a call */
	uint32_t parked; /* the waker sleeps, and must be woken for the next call */
	uint32_t patience_us;
	uint32_t timeout_ms; /* of the program: so much longer may a call withstand signals */
	uint32_t interrupted_step;
	uint64_t blocked_since, blocked_ticks;
};

/* Starts a waker for the calling thread, which is pinned already. Returns 0 or -errno. */
int waker_start(struct waker *waker, const struct helper *helpers);

/* Put these around a call. It may block for @patience_us; leaving says if it was cut short. */
void waker_enter(struct waker *waker, uint32_t patience_us);
bool waker_leave(struct waker *waker);

/* The time that calls spent blocked since the last time this was asked. */
uint64_t waker_take_blocked_ticks(struct waker *waker);
