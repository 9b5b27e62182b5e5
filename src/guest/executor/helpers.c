#include "guest/executor/helpers.h"

#include "guest/executor/thread.h"
#include "guest/runtime/isolate.h"

#include <sched.h>

#define RETRY_US 1000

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
