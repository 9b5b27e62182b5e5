#include "guest/executor/waker.h"

#include "arch/guest.h"
#include "guest/executor/thread.h"
#include "wire/ring.h"

#include <sched.h>

/* A signal that comes just before the call starts is lost, so it is sent again. */
#define RETRY_US 2000

/* A call that no signal ends costs its worker, well before the supervisor would notice. */
#define MOST_TRIES 200

/* Returns whether the worker is still at @step. */
static bool park(struct waker *waker, uint32_t step, uint32_t us)
{
	__atomic_store_n(&waker->parked, 1, __ATOMIC_SEQ_CST);
	if (wire_load(&waker->step) == step)
		thread_wait(&waker->parked, 1, us);
	wire_store(&waker->parked, 0);
	return wire_load(&waker->step) == step;
}

static void interrupt(struct waker *waker, uint32_t step)
{
	for (unsigned tries = 1; tries < MOST_TRIES + waker->timeout_ms * 1000 / RETRY_US;
	     tries++) {
		thread_interrupt(waker->worker);
		if (wire_load(&waker->step) != step || !park(waker, step, RETRY_US))
			return;
		/* It may be waiting for a lock that a blocked async call holds. */
		for (int i = 0; i < HELPER_COUNT; i++)
			helper_interrupt(&waker->helpers[i]);
	}
	_exit(1);
}

static void *run_waker(void *data)
{
	struct waker *waker = data;

	syscall(SYS_sched_setscheduler, 0, SCHED_IDLE, &(struct sched_param){ 0 });
	for (;;) {
		uint32_t step = wire_load(&waker->step);

		if (step % 2 == 0) {
			park(waker, step, 0);
			continue;
		}
		waker->blocked_since = arch_ticks();
		if (waker->patience_us && !park(waker, step, waker->patience_us))
			continue;
		wire_store(&waker->interrupted_step, step);
		interrupt(waker, step);
	}
	return NULL;
}

int waker_start(struct waker *waker, const struct helper *helpers)
{
	*waker = (struct waker){ .worker = gettid(), .helpers = helpers };
	return thread_start(run_waker, waker);
}

void waker_enter(struct waker *waker, uint32_t patience_us)
{
	waker->patience_us = patience_us;
	waker->blocked_since = 0;
	wire_store(&waker->step, waker->step + 1);
	/* Both threads share a vCPU, so only the compiler could reorder these. */
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (wire_load(&waker->parked)) {
		wire_store(&waker->parked, 0);
		thread_wake(&waker->parked);
	}
}

bool waker_leave(struct waker *waker)
{
	uint32_t step = waker->step;

	wire_store(&waker->step, step + 1);
	uint64_t since = wire_load(&waker->blocked_since);
	if (since)
		waker->blocked_ticks += arch_ticks() - since;
	return wire_load(&waker->interrupted_step) == step;
}

uint64_t waker_take_blocked_ticks(struct waker *waker)
{
	uint64_t ticks = waker->blocked_ticks;

	waker->blocked_ticks = 0;
	return ticks;
}
