/*
 * The tracer that needs no privilege. A launched command gets a seccomp filter that stops it only
 * where the sink is interested. An attached one stops at every call, since a filter cannot be put
 * on from outside, nor ever taken off. So does a thread with calls that our filter would miss.
 */
#include "arch/arch.h"
#include "trace/process/proc.h"
#include "trace/ptrace/interference.h"
#include "trace/ptrace/seize.h"
#include "trace/ptrace/stops.h"
#include "trace/ptrace/tracee.h"
#include "trace/ptrace/uring.h"
#include "trace/reader/peek.h"
#include "trace/stack/stopped.h"
#include "trace/tracer.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define CALL_STOP (SIGTRAP | 0x80)

/* A call between its two stops. */
struct pending {
	struct held_call call;
	bool entered, refused;
	bool again;          /* it was first made before the attach */
	struct count *count; /* if it is counted */
	GPtrArray *events;
};

struct thread {
	struct caller caller;
	int64_t interrupted; /* the call that the attach broke off, and that comes again; or -1 */
	bool is_first;       /* of its process */
	bool stops_always;
	struct pending pending;
};

struct tracer {
	struct tracing *tracing;
	GHashTable *threads;
	struct reader *reader;
	struct modules *modules;
	struct stops stops;
	bool started;     /* until its execve, a launched child still runs our code */
	bool any_escaped; /* the filter has been too little for some thread */
};

static void *open_tracer(struct tracing *tracing, GError **err)
{
	if (!proc_is_ours(err))
		return NULL;

	struct tracer *tracer = g_new0(struct tracer, 1);
	tracer->tracing = tracing;
	tracer->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	tracer->reader = reader_new(tracing->sink);
	tracer->modules = modules_new();
	tracer->started = !tracing->trace->launched;
	tracing->filter = stops_plan(&tracer->stops, tracing->sink, tracing->trace->launched);
	tracing->trace->partial = tracing->filter;
	return tracer;
}

static void review_thread(struct tracer *tracer, struct thread *thread)
{
	thread->stops_always = stops_need_all(&tracer->stops, tracer->reader, &thread->caller);
	tracer->any_escaped |= thread->stops_always;
}

/* The other threads are running, and are told at their next stop. */
static void review_process(struct tracer *tracer, struct thread *stopped)
{
	int pid = caller_process(&stopped->caller)->pid;
	GHashTableIter each;
	void *value;

	for (g_hash_table_iter_init(&each, tracer->threads);
	     g_hash_table_iter_next(&each, NULL, &value);) {
		struct thread *thread = value;
		bool stops_next = thread->stops_always || thread->pending.entered;

		if (caller_process(&thread->caller)->pid != pid)
			continue;
		review_thread(tracer, thread);
		if (thread->stops_always && !stops_next)
			ptrace(PTRACE_INTERRUPT, thread->caller.tid, 0, 0);
	}
}

static struct thread *find_thread(struct tracer *tracer, int tid)
{
	struct thread *thread = g_hash_table_lookup(tracer->threads, GINT_TO_POINTER(tid));

	if (!thread) {
		thread = g_new0(struct thread, 1);
		thread->caller.tid = tid;
		thread->is_first = caller_process(&thread->caller)->pid == tid;
		thread->stops_always = !tracer->tracing->filter;
		if (!thread->stops_always && (tracer->any_escaped || tid == tracer->tracing->root))
			review_thread(tracer, thread);
		thread->interrupted =
			tracer->tracing->trace->launched ? -1 : tracee_interrupted_call(tid);
		g_hash_table_insert(tracer->threads, GINT_TO_POINTER(tid), thread);
		g_hash_table_add(tracer->tracing->running, GINT_TO_POINTER(tid));
	}
	return thread;
}

static struct event *first_event(const struct pending *pending)
{
	return pending->events && pending->events->len ? pending->events->pdata[0] : NULL;
}

/* @stopped is the thread's id if its stack is still that of the call, and else 0. */
static void deliver(struct tracer *tracer, struct thread *thread, int stopped)
{
	const struct sink *sink = tracer->tracing->sink;
	g_autoptr(GPtrArray) events = thread->pending.events;

	for (unsigned i = 0; events && i < events->len; i++) {
		struct event *event = events->pdata[i];

		event->refused |= thread->pending.refused;
		event->stopped = stopped;
		event->modules = tracer->modules;
		sink->notice(sink->data, event);
	}
	thread->pending = (struct pending){ 0 };
}

static void abandon_call(struct tracer *tracer, struct thread *thread)
{
	reader_abandon(tracer->reader, thread->pending.events);
	deliver(tracer, thread, 0);
}

static bool is_refused(struct tracer *tracer, struct pending *pending, const char *name)
{
	const struct sink *sink = tracer->tracing->sink;
	bool refused = !pending->events && sink->refuses(sink->data, name, NULL);

	reader_describe(tracer->reader, &pending->call, pending->events);
	for (unsigned i = 0; pending->events && i < pending->events->len; i++)
		refused |= sink->refuses(sink->data, name, pending->events->pdata[i]);
	return refused;
}

static void enter_call(struct tracer *tracer, struct thread *thread,
		       const struct __ptrace_syscall_info *info)
{
	struct tracing *tracing = tracer->tracing;
	struct pending *pending = &thread->pending;
	bool compat = info->arch == arch_info.abis[ABI_COMPAT].audit_arch, ours = !tracer->started;
	/* A seccomp stop has these two in the same place. */
	struct held_call call = { &thread->caller,
				  slot_of(compat, info->entry.nr, info->entry.args[0]),
				  .number = info->entry.nr };
	const char *name = event_call_name(call.slot, call.number);

	if (ours && call.slot != SYS_execve)
		return;
	tracer->started = true;
	abandon_call(tracer, thread);
	for (size_t i = 0; i < G_N_ELEMENTS(call.arguments); i++)
		call.arguments[i] = compat ? (uint32_t)info->entry.args[i] : info->entry.args[i];
	pending->call = call;
	pending->again = thread->interrupted >= 0 && thread->interrupted == (int64_t)info->entry.nr;
	thread->interrupted = -1;
	if (tracer->stops.counted[call.slot] && !pending->again) {
		pending->count = counts_entry(tracing->trace->counts, name);
		if (!pending->count->made++)
			pending->count->first = *caller_process(&thread->caller);
	}
	interference_check_call(&call, tracing->trace);
	uring_check_call(&call, tracing->trace);
	pending->events = reader_enter(tracer->reader, &call);
	/* Now, since it may never return. */
	if (!ours && first_event(pending) && first_event(pending)->sample &&
	    tracing->sink->wants[call.slot] & WANT_STACK)
		first_event(pending)->stack = stack_of_stopped(thread->caller.tid, tracer->modules);
	/* The execve that starts the command is ours, though what it starts is judged. */
	pending->refused = tracing->sink->refuses &&
			   is_refused(tracer, pending, ours ? NULL : name) &&
			   tracee_refuse(thread->caller.tid, EPERM);
	/* If nothing is to be learnt at its exit, it need not stop there. */
	pending->entered = info->op == PTRACE_SYSCALL_INFO_ENTRY || pending->count ||
			   pending->events ||
			   stops_need_result(&tracer->stops, tracer->reader, &call);
}

static bool read_memory(const struct seen_call *call, uint64_t address, void *buffer, size_t size)
{
	return peek_bytes(call->task, address, buffer, size);
}

static void tell(const struct witness *witness, const struct held_call *call, int64_t result)
{
	struct seen_call seen = { abi_name(call->slot), call->caller->tid, result,
				  .read = read_memory };

	memcpy(seen.arguments, call->arguments, sizeof(seen.arguments));
	if (witness->see && seen.name && !slot_has_short_pointers(call->slot))
		witness->see(witness->data, &seen);
}

static void note_alterations(struct tracer *tracer, struct thread *thread, int64_t result)
{
	unsigned altered = stops_note_result(&tracer->stops, &thread->pending.call, result);

	if (altered & ALTERS_CALLER)
		thread->caller = (struct caller){ .tid = thread->caller.tid };
	if (tracer->tracing->filter && altered & (ALTERS_FILTERS | ALTERS_STREAMS))
		review_process(tracer, thread);
}

static void leave_call(struct tracer *tracer, struct thread *thread, int64_t result)
{
	const struct sink *sink = tracer->tracing->sink;
	struct pending *pending = &thread->pending;
	int tid = thread->caller.tid;

	/* Another filter may have answered the skipped call in its own way. */
	if (pending->refused)
		arch_set_result(tid, result = -EPERM);
	/* SECCOMP_RET_TRAP and SECCOMP_RET_KILL put the number back where the result would be. */
	if (result && result == pending->call.number && tracee_is_trapped(tid))
		result = -ENOSYS;
	if (pending->count)
		pending->count->failed += shape_is_error(result);
	if (tracer->stops.counted[pending->call.slot])
		tell(&sink->witness, &pending->call, result);
	note_alterations(tracer, thread, result);
	reader_leave(tracer->reader, &pending->call, pending->events, result);

	struct event *event = first_event(pending);
	/* A script's interpreter shows only now. It has not run an instruction yet. */
	if (event && event->shebang && sink->refuses && sink->refuses(sink->data, NULL, event))
		event->refused = !kill(tid, SIGKILL);
	deliver(tracer, thread, event && event->shape->action == ACTION_EXEC && !result ? 0 : tid);
}

static void stop_at_call(struct tracer *tracer, struct thread *thread)
{
	struct __ptrace_syscall_info info = { 0 };
	int tid = thread->caller.tid;

	if (ptrace(PTRACE_GET_SYSCALL_INFO, tid, sizeof(info), &info) < 0) {
		if (errno != ESRCH)
			trace_add_gap(tracer->tracing->trace, SIGHT_EVENTS,
				      "ptrace cannot read calls (%s); it needs Linux 5.6",
				      g_strerror(errno));
	} else if (info.op == PTRACE_SYSCALL_INFO_EXIT) {
		if (thread->pending.entered)
			leave_call(tracer, thread, info.exit.rval);
	} else if (info.op == PTRACE_SYSCALL_INFO_ENTRY || !thread->pending.entered) {
		enter_call(tracer, thread, &info);
	}
	/* The program's own filter asks for a tracer. Without us, there would be none. */
	if (info.op == PTRACE_SYSCALL_INFO_SECCOMP && info.seccomp.ret_data != STOPS_MARK)
		tracee_refuse(tid, ENOSYS);
}

static void forget(struct tracer *tracer, int tid)
{
	struct thread *thread = g_hash_table_lookup(tracer->threads, GINT_TO_POINTER(tid));

	if (thread)
		abandon_call(tracer, thread);
	g_hash_table_remove(tracer->threads, GINT_TO_POINTER(tid));
	g_hash_table_remove(tracer->tracing->running, GINT_TO_POINTER(tid));
}

/* A thread that runs a program takes over the id of its process. */
static void stop_at_exec(struct tracer *tracer, struct thread *leader, int pid)
{
	unsigned long former = pid;

	ptrace(PTRACE_GETEVENTMSG, pid, 0, &former);
	if ((int)former != pid) {
		struct thread *thread = find_thread(tracer, former);

		abandon_call(tracer, leader);
		*leader = *thread;
		leader->caller.tid = pid;
		leader->is_first = true;
		leader->pending.call.caller = &leader->caller;
		thread->pending = (struct pending){ 0 };
		forget(tracer, former);
	}
	leader->caller.process.pid = 0; /* it has a new name */
	interference_check_program(&leader->caller, tracer->tracing->trace);
}

static void handle_stop(struct tracer *tracer, int tid, int status)
{
	struct thread *thread = find_thread(tracer, tid);
	int event = status >> 16;
	long signal = WSTOPSIG(status);

	if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
		/* Job control stopped it, and it stays so until SIGCONT. */
		ptrace(PTRACE_LISTEN, tid, 0, 0);
		return;
	}
	if (signal == CALL_STOP || event == PTRACE_EVENT_SECCOMP)
		stop_at_call(tracer, thread);
	else if (event == PTRACE_EVENT_EXEC)
		stop_at_exec(tracer, thread, tid);
	ptrace(thread->stops_always || thread->pending.entered ? PTRACE_SYSCALL : PTRACE_CONT, tid,
	       0, event || signal == CALL_STOP ? 0 : signal);
}

/* The first thread of a process is reported last, with the status of the whole. */
static void end_thread(struct tracer *tracer, int tid, int status)
{
	const struct sink *sink = tracer->tracing->sink;
	struct thread *thread = g_hash_table_lookup(tracer->threads, GINT_TO_POINTER(tid));
	struct process process = thread ? thread->caller.process : (struct process){ 0 };
	bool is_first = thread ? thread->is_first : tid == tracer->tracing->root;

	forget(tracer, tid);
	process.pid = tid;
	if (is_first && sink->ended)
		sink->ended(sink->data, &process, status);
}

static bool seize(void *data, GError **err)
{
	return seize_all(((struct tracer *)data)->tracing, err);
}

static bool step(void *data)
{
	struct tracer *tracer = data;
	struct tracing *tracing = tracer->tracing;
	/* This thread has no children, so it waits for just what it traces. */
	int status, tid = waitpid(-1, &status, __WALL | __WNOTHREAD);

	if (tid < 0)
		return errno == EINTR;

	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracing->lock);
	if (WIFSTOPPED(status)) {
		handle_stop(tracer, tid, status);
		return true;
	}
	end_thread(tracer, tid, status);
	if (tid == tracing->root && tracing->trace->launched &&
	    tracing->trace->exit_status == EXIT_UNKNOWN)
		tracing->trace->exit_status = trace_exit_status(status);
	return true;
}

static void resample(void *data)
{
	reader_resample(((struct tracer *)data)->reader);
}

static void close_tracer(void *data)
{
	struct tracer *tracer = data;
	GHashTableIter each;
	void *value;

	/* The calls that are still blocked were made all the same. */
	for (g_hash_table_iter_init(&each, tracer->threads);
	     g_hash_table_iter_next(&each, NULL, &value);) {
		struct thread *thread = value;

		if (thread->pending.again)
			g_clear_pointer(&thread->pending.events, g_ptr_array_unref);
		reader_describe(tracer->reader, &thread->pending.call, thread->pending.events);
		abandon_call(tracer, thread);
	}
	reader_free(tracer->reader);
	modules_free(tracer->modules);
	g_hash_table_unref(tracer->threads);
	g_free(tracer);
}

const struct tracer_ops tracer_ptrace = {
	.name = "ptrace",
	.can_refuse = true,
	.open = open_tracer,
	.seize = seize,
	.step = step,
	.resample = resample,
	.close = close_tracer,
};
