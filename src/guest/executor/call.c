#include "guest/executor/call.h"

#include "arch/guest.h"
#include "base/autoclose.h"
#include "guest/executor/kcov.h"
#include "guest/pseudo/pseudo.h"
#include "guest/runtime/inject.h"

#include <fcntl.h>
#include <linux/kcov.h>
#include <stdlib.h>

/* Of the buffer, as much as the addresses take in a result. */
#define MOST_COMPARISONS (WIRE_KCOV_ENTRIES * sizeof(uint32_t) / sizeof(struct wire_comparison))

#define PSEUDO_CALL(name, ...) pseudo_function name;
#include "guest/pseudo/calls.inc"
#undef PSEUDO_CALL

static pseudo_function *const pseudo_calls[] = {
#define PSEUDO_CALL(name, ...) name,
#include "guest/pseudo/calls.inc"
};

static _Thread_local uint64_t *own_kcov; /* that of this thread's caller */

void pseudo_drop_coverage(void)
{
	if (own_kcov)
		wire_store(own_kcov, 0);
}

int caller_start(struct caller *caller, const struct caller_plan *plan)
{
	*caller = (struct caller){ .plan = *plan, .note = &plan->shared->notes[plan->index] };
	arch_store_note(caller->note, 0);
	if (plan->board) {
		caller->slot = &plan->board->slots[plan->index];
		caller->thread = gettid();
	}
	if (!plan->use_kcov)
		return 0;

	own_kcov = caller->kcov = kcov_start(plan->index, plan->kcov_buffers[plan->index]);
	return caller->kcov ? 0 : -errno;
}

static void arm(const struct caller *caller)
{
	/* Each time, since another thread's id may share the bucket. */
	caller->plan.board->slot_of[caller->thread % WIRE_BOARD_BUCKETS] = caller->plan.index;
	caller->slot->head = (struct wire_slot_head){ 0 };
	wire_store(&caller->slot->head.thread, caller->thread);
}

/* Returns the size of the log. */
static uint32_t disarm(const struct caller *caller)
{
	wire_store(&caller->slot->head.thread, 0);
	uint32_t size = wire_load(&caller->slot->head.log_size);
	return size <= WIRE_LOG_SIZE ? size : 0;
}

/* Returns -errno on failure. */
static long enter(const struct call *call)
{
	if (!call->is_pseudo)
		return call->is_32 ? enter_32(call->child_ms, call->number, call->args)
				   : enter_64(call->child_ms, call->number, call->args);
	if ((size_t)call->number >= sizeof(pseudo_calls) / sizeof(*pseudo_calls))
		return -ENOSYS;

	long value = pseudo_calls[call->number](call->args);
	return value == -1 ? -errno : value;
}

uint64_t caller_tell_checks(const struct caller_plan *plan, enum wire_event event, uint64_t word)
{
	return plan->checks ? arch_tell_checks(event, plan->index, word) : 0;
}

/* The kernel counts down to its fault. */
static unsigned count_injection_points(unsigned nth)
{
	autoclose int fd = open(INJECT_SWITCH, O_RDONLY | O_CLOEXEC);
	char text[16] = "";

	return read(fd, text, sizeof(text) - 1) > 0 ? nth - strtoul(text, NULL, 10) : 0;
}

void caller_call(const struct caller *caller, struct call *call)
{
	uint64_t started = arch_ticks();
	bool watched = call->watched && caller->slot;
	bool compares = caller->kcov && call->note.trace == WIRE_TRACE_COMPARISONS;
	uint64_t most = compares ? MOST_COMPARISONS : WIRE_KCOV_ENTRIES - 1;
	unsigned kernel_nth =
		caller->plan.checks & WIRE_CHECK_ALLOCATIONS ? 0 : call->order.fail_nth;

	if (compares)
		kcov_switch(caller->plan.index, KCOV_TRACE_CMP);
	if (kernel_nth)
		inject_begin(kernel_nth);
	if (watched)
		arm(caller);
	/* Note first: if this call panics the kernel, nothing after it runs. */
	arch_store_note(caller->note, call->note.word);
	if (caller->kcov)
		wire_store(caller->kcov, 0);
	caller_tell_checks(&caller->plan, WIRE_BEGIN_CALL, call->order.word);
	call->value = enter(call);
	call->checked.word = caller_tell_checks(&caller->plan, WIRE_END_CALL, 0);
	uint64_t count = caller->kcov && call->note.trace ? wire_load(caller->kcov) : 0;
	arch_store_note(caller->note, 0);

	call->log_size = watched ? disarm(caller) : 0;
	call->kcov_count = count < most ? count : most;
	if (kernel_nth) {
		call->checked.allocations = count_injection_points(kernel_nth);
		inject_end();
	}
	if (compares) {
		/* Addresses would otherwise go on from the middle of the comparisons. */
		wire_store(caller->kcov, WIRE_KCOV_ENTRIES);
		kcov_switch(caller->plan.index, KCOV_TRACE_PC);
	}
	call->ticks = arch_ticks() - started;
}
