#include "guest/executor/helpers.h"

#include "guest/executor/thread.h"
#include "guest/runtime/isolate.h"

#include <sched.h>

#define RETRY_US 1000
#define HOLD_POLL_US 100
#define MOST_HOLD_POLLS 2000 /* the emulator may first have to translate the call's code */
#define AFTER_HOLD_US 20000

static void *help(void *data)
{
	struct helper *helper = data;
	cpu_set_t cpus;

	/* A race needs another vCPU where there is one. */
	CPU_ZERO(&cpus);
	for (unsigned cpu = 0; cpu < helper->cpu_count; cpu++)
		CPU_SET(cpu, &cpus);
	if (helper->cpu_count > 1)
		CPU_CLR(sched_getcpu(), &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
	if (caller_start(&helper->caller, &helper->plan))
		_exit(1);
	wire_store(&helper->thread, gettid());

	for (;;) {
		uint32_t state = wire_load(&helper->state);

		if (state != HELPER_BUSY) {
			thread_wait(&helper->state, state, 0);
			continue;
		}
		if (helper->call.unprivileged)
			drop_privileges();
		caller_call(&helper->caller, &helper->call);
		/* Our own calls go on filling the KCOV buffer, but after what this call left. */
		wire_store(&helper->state, HELPER_DONE);
		thread_wake(&helper->state);
	}
	return NULL;
}

static void await_hold(struct helper *helper)
{
	for (int i = 0; i < MOST_HOLD_POLLS && wire_load(&helper->state) == HELPER_BUSY &&
			!caller_tell_checks(&helper->plan, WIRE_IS_HELD, 0);
	     i++)
		thread_wait(&helper->state, HELPER_BUSY, HOLD_POLL_US);
}

void helpers_release(struct helper *helpers)
{
	for (struct helper *helper = helpers; helper < helpers + HELPER_COUNT; helper++) {
		if (!helper->has_hold)
			continue;
		helper->has_hold = false;
		caller_tell_checks(&helper->plan, WIRE_RELEASE, 0);
		thread_wait(&helper->state, HELPER_BUSY, AFTER_HOLD_US);
	}
}

bool helpers_begin(struct helper *helpers, const struct call *call)
{
	for (struct helper *helper = helpers; helper < helpers + HELPER_COUNT; helper++) {
		if (wire_load(&helper->state) != HELPER_FREE)
			continue;
		if (!helper->started && thread_start(help, helper))
			return false;
		helper->started = true;
		helper->call = *call;
		wire_store(&helper->state, HELPER_BUSY);
		thread_wake(&helper->state);
		if ((helper->has_hold = call->order.hold && helper->plan.checks & WIRE_CHECK_RACES))
			await_hold(helper);
		else
			sched_yield();
		return true;
	}
	return false;
}

bool helper_interrupt(const struct helper *helper)
{
	bool in_call = wire_load(&helper->thread) && wire_load(&helper->caller.note->word);

	if (in_call)
		thread_interrupt(helper->thread);
	return in_call;
}

bool helper_finish(struct helper *helper, uint32_t patience_us)
{
	bool interrupted = false;

	if (patience_us)
		thread_wait(&helper->state, HELPER_BUSY, patience_us);
	while (wire_load(&helper->state) == HELPER_BUSY) {
		interrupted |= helper_interrupt(helper);
		thread_wait(&helper->state, HELPER_BUSY, RETRY_US);
	}
	wire_store(&helper->state, HELPER_FREE);
	return interrupted;
}
