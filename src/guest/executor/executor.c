#include "guest/executor/executor.h"

#include "arch/guest.h"
#include "guest/executor/ack.h"
#include "guest/executor/observation.h"
#include "guest/executor/results.h"
#include "guest/executor/thread.h"
#include "guest/pseudo/wifi/standard_radios.h"
#include "guest/runtime/isolate.h"

#include <byteswap.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

static void on_signal(int signal, siginfo_t *info, void *context)
{
	bool is_fault = signal == SIGSEGV || signal == SIGBUS || signal == SIGILL ||
			signal == SIGFPE || signal == SIGTRAP;

	if (signal == THREAD_INTERRUPT)
		cancel_restart(context);
	if (is_fault && info->si_code > 0 && !guarded_copy_recover(context))
		_exit(1);
}

void executor_catch_signals(void)
{
	/* No SA_RESTART: an interrupted call must return. */
	struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO };

	for (int signal = 1; signal < NSIG; signal++)
		sigaction(signal, &action, NULL);
}

int executor_start(struct executor *executor, struct wire_lane_ends *ends,
		   const struct caller_plan *plan, unsigned cpu_count)
{
	executor->ends = ends;
	for (int i = 0; i < HELPER_COUNT; i++) {
		struct helper *helper = &executor->helpers[i];

		*helper = (struct helper){ .plan = *plan, .cpu_count = cpu_count };
		helper->plan.index += 1 + i;
		plan->shared->notes[helper->plan.index].word = 0;
	}
	int error = waker_start(&executor->waker, executor->helpers);
	return error ? error : caller_start(&executor->caller, plan);
}

static void report(struct executor *executor, const struct caller *caller, const struct call *call,
		   bool interrupted)
{
	struct wire_end *results = &executor->ends->results;
	bool compared = call->note.trace == WIRE_TRACE_COMPARISONS;
	size_t size =
		call->kcov_count * (compared ? sizeof(struct wire_comparison) : sizeof(uint32_t));
	size_t log_offset = wire_log_offset(size / sizeof(uint32_t));
	struct wire_result *out =
		results_reserve(results, WIRE_RESULT, log_offset + call->log_size);
	const uint64_t *kcov = caller->kcov;

	out->job = call->note.job;
	out->call = call->note.call;
	out->interrupted = interrupted;
	out->broken_canary = call->broken_canary;
	out->value = call->value;
	out->canary_seen = call->canary_seen;
	out->checked = call->checked;
	out->ticks = call->ticks < UINT32_MAX ? call->ticks : UINT32_MAX;
	out->pc_count = size / sizeof(uint32_t);
	if (compared)
		guarded_copy(out->pcs, kcov + 1, size);
	for (size_t i = 0, count = compared ? 0 : call->kcov_count; i < count; i++)
		out->pcs[i] = kcov[1 + i];
	if (call->log_size)
		guarded_copy((char *)out + log_offset, caller->slot->log, call->log_size);
	wire_publish(results);
}

static void report_ack(struct executor *executor, const struct ack_probe *probe,
		       const struct call *call)
{
	struct wire_end *results = &executor->ends->results;
	struct wire_ack ack;

	if (!ack_end(probe, call, &ack))
		return;
	struct wire_ack_record *out = results_reserve(results, WIRE_ACK, sizeof(*out));
	out->job = call->note.job;
	out->call = call->note.call;
	out->ack = ack;
	wire_publish(results);
}

static bool is_filled(const struct executor *executor, unsigned slot)
{
	return executor->filled[slot % WIRE_MAX_SLOTS];
}

static uint64_t evaluate(const struct executor *executor, const struct wire_value *value)
{
	if (!is_filled(executor, value->slot))
		return value->constant;
	uint64_t result = executor->slots[value->slot % WIRE_MAX_SLOTS];
	return (value->divisor ? result / value->divisor : result) + value->addend;
}

static void fill(struct executor *executor, unsigned slot, uint64_t value)
{
	executor->slots[slot % WIRE_MAX_SLOTS] = value;
	executor->filled[slot % WIRE_MAX_SLOTS] = slot != 0;
}

static void *data_at(uint32_t offset)
{
	return (void *)(WIRE_DATA_ADDRESS + offset % WIRE_DATA_SIZE);
}

static void copy(struct executor *executor, void *to, const void *from, size_t size)
{
	/* The arguments' own memory is gone, and only a new worker has it back. */
	if (!guarded_copy(to, from, size))
		executor->leaves |= WIRE_LEAVES_PROCESS;
}

static uint64_t swap_bytes(uint64_t value, unsigned length)
{
	return bswap_64(value) >> (64 - 8 * length) % 64;
}

static void run_patch(struct executor *executor, const struct wire_patch *patch)
{
	unsigned long long value = evaluate(executor, &patch->value);
	char bytes[24] = "";

	if (patch->format == WIRE_BIG_ENDIAN)
		value = swap_bytes(value, patch->length);
	if (patch->format == WIRE_DECIMAL)
		snprintf(bytes, sizeof(bytes), "%020llu", value);
	else if (patch->format == WIRE_HEX)
		snprintf(bytes, sizeof(bytes), "0x%016llx", value);
	else if (patch->format == WIRE_OCTAL)
		snprintf(bytes, sizeof(bytes), "%023llo", value);
	else
		memcpy(bytes, &value, sizeof(value));
	copy(executor, data_at(patch->offset), bytes, patch->length % sizeof(bytes));
}

static void run_fetch(struct executor *executor, const struct wire_fetch *fetch)
{
	uint64_t value = 0;

	if (!executor->last_call_succeeded || fetch->length > sizeof(value))
		return;
	copy(executor, &value, data_at(fetch->offset), fetch->length);
	fill(executor, fetch->slot,
	     fetch->format == WIRE_BIG_ENDIAN ? swap_bytes(value, fetch->length) : value);
}

static void set_canaries(struct executor *executor, const struct wire_canaries *op)
{
	const uint64_t canary = WIRE_CANARY;

	for (uint32_t i = 0; i < op->count; i++)
		if (!guarded_copy(data_at(op->offsets[i]), &canary, sizeof(canary)))
			return;
	executor->canaries = op;
}

static void check_canaries(const struct wire_canaries *op, struct call *call)
{
	for (uint32_t i = 0; i < op->count; i++) {
		uint64_t seen;

		if (guarded_copy(&seen, data_at(op->offsets[i]), sizeof(seen)) &&
		    seen != WIRE_CANARY) {
			call->broken_canary = 1 + i;
			call->canary_seen = seen;
			return;
		}
	}
}

static void go_unprivileged(struct executor *executor)
{
	/* Going on with any of them would make a call that needs them look like a finding. */
	if (drop_privileges())
		_exit(1);
	executor->unprivileged = true;
	executor->leaves |= WIRE_LEAVES_PROCESS;
}

static void finish_helpers(struct executor *executor)
{
	helpers_release(executor->helpers);
	for (int i = 0; i < HELPER_COUNT; i++) {
		struct helper *helper = &executor->helpers[i];

		if (wire_load(&helper->state) == HELPER_FREE)
			continue;
		bool interrupted = helper_finish(helper, executor->job->patience_us);
		report(executor, &helper->caller, &helper->call, interrupted);
	}
}

static void run_call(struct executor *executor, const struct wire_call *op)
{
	const struct wire_job *job = executor->job;
	bool ours = op->flags & WIRE_CALL_CLEANUP;
	const struct wire_canaries *canaries = executor->canaries;
	const struct wire_want_ack *want_ack = executor->want_ack;
	const struct wire_image *image = executor->image;

	executor->canaries = NULL;
	executor->want_ack = NULL;
	executor->image = NULL;
	if (op->flags & WIRE_CALL_UNPRIVILEGED && !executor->unprivileged)
		go_unprivileged(executor);

	struct call call = { .number = executor->unsafe ? WIRE_NO_SUCH_CALL : op->number,
			     .is_32 = op->flags & WIRE_CALL_32,
			     .is_pseudo = op->flags & WIRE_CALL_PSEUDO,
			     .child_ms = op->flags & WIRE_CALL_FORKS ? (long)op->child_ms
								     : ENTRY_NO_CHILD,
			     .order = { { op->fail_nth, op->flags & WIRE_CALL_ASYNC ? op->hold : 0,
					  job->finds_races } },
			     .unprivileged = executor->unprivileged };
	if (ours)
		finish_helpers(executor);
	for (unsigned i = 0; i < op->arg_count && i < WIRE_MAX_ARGS; i++) {
		if (ours && op->args[i].slot && !is_filled(executor, op->args[i].slot))
			return;
		call.args[i] = evaluate(executor, &op->args[i]);
	}
	if (image)
		call.args[image->argument % WIRE_MAX_ARGS] = (long)image->bytes;
	if (!ours) {
		call.note.job = job->id;
		call.note.call = executor->next_call++;
		call.watched = job->trace != WIRE_TRACE_NONE;
		if (job->traced_call == WIRE_EVERY_CALL || job->traced_call == call.note.call)
			call.note.trace = job->trace;
	}
	executor->ends->lane->progress++;
	executor->last_call_succeeded = false;
	/* A helper may be older than the program, and so have the guest's own mounts. */
	if (op->flags & WIRE_CALL_ASYNC && !(executor->leaves & WIRE_LEAVES_MOUNTS) &&
	    helpers_begin(executor->helpers, &call))
		return;

	struct ack_probe probe = ack_begin(want_ack, &call);
	waker_enter(&executor->waker, MAX(op->timeout_ms * 1000u, ours ? 0 : job->patience_us));
	caller_call(&executor->caller, &call);
	bool interrupted = waker_leave(&executor->waker);
	helpers_release(executor->helpers);

	if (canaries)
		check_canaries(canaries, &call);
	executor->last_call_succeeded = !call_failed(&call);
	if (executor->last_call_succeeded)
		fill(executor, op->slot, call.value);
	if (ours)
		return;
	report(executor, &executor->caller, &call, interrupted);
	report_ack(executor, &probe, &call);
	remote_after_call(&executor->remote, call.note.call);
}

unsigned executor_run(struct executor *executor, const struct wire_job *job)
{
	const uint8_t *at = (const uint8_t *)(job + 1);
	const uint8_t *end = (const uint8_t *)job + job->record.size;
	const struct wire_observe *observe = NULL;

	executor->job = job;
	executor->leaves = job->program.leaves;
	executor->ends->lane->timeout_ms = executor->waker.timeout_ms = job->program.timeout_ms;
	executor->next_call = 0;
	executor->unprivileged = false;
	executor->canaries = NULL;
	executor->unsafe = (executor->leaves & WIRE_LEAVES_NETWORK && isolate_network()) ||
			   (executor->leaves & WIRE_LEAVES_MOUNTS && isolate_mounts());
	if (executor->leaves & WIRE_LEAVES_RADIOS && !executor->unsafe)
		wifi_make_standard_radios();
	memset(executor->filled, 0, sizeof(executor->filled));

	for (const struct wire_op *op; at < end && (op = (const void *)at)->size; at += op->size) {
		const struct wire_data *data = (const void *)op;

		if (op->kind == WIRE_OP_DATA)
			copy(executor, data_at(data->offset), data->bytes, data->length);
		else if (op->kind == WIRE_OP_PATCH)
			run_patch(executor, (const void *)op);
		else if (op->kind == WIRE_OP_CALL)
			run_call(executor, (const void *)op);
		else if (op->kind == WIRE_OP_FETCH)
			run_fetch(executor, (const void *)op);
		else if (op->kind == WIRE_OP_CANARIES)
			set_canaries(executor, (const void *)op);
		else if (op->kind == WIRE_OP_WANT_ACK)
			executor->want_ack = (const void *)op;
		else if (op->kind == WIRE_OP_IMAGE)
			executor->image = (const void *)op;
		else if (op->kind == WIRE_OP_OBSERVE)
			observe = observation_begin((const void *)op);
	}
	finish_helpers(executor);
	if (observe)
		observation_send(observe, job->id, &executor->ends->results);
	return executor->leaves;
}
