/*
 * The tracer that needs no privilege. A launched command gets a seccomp filter that stops it only
 * where the sink is interested. An attached one stops at every call, since a filter cannot be put
 * on from outside, nor ever taken off.
 */
#include "abi/calls.h"
#include "base/failure.h"
#include "trace/filter.h"
#include "trace/proc.h"
#include "trace/ptrace/hazard.h"
#include "trace/tracer.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define CALL_STOP (SIGTRAP | 0x80)

struct thread {
	int64_t interrupted; /* the call that the attach broke off, which it will make again; or -1
			      */
	bool in_call;
	struct count *count; /* of that call, if it is counted */
	struct event *event;
	struct stopped_call call;
};

struct tracer {
	struct tracing *tracing;
	GHashTable *threads;
	const struct shape *shapes[SLOT_COUNT];
	bool counted[SLOT_COUNT];
	bool started; /* until its execve, a launched child still runs our code */
};

static void free_thread(void *thread)
{
	event_free(((struct thread *)thread)->event);
	g_free(thread);
}

static void *open_tracer(struct tracing *tracing, GError **err)
{
	struct filter_rule rules[SLOT_COUNT];

	if (!proc_is_ours(err))
		return NULL;

	struct tracer *tracer = g_new0(struct tracer, 1);
	tracer->tracing = tracing;
	tracer->threads = g_hash_table_new_full(NULL, NULL, NULL, free_thread);
	tracer->started = !tracing->trace->launched;
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		unsigned want = tracing->sink->wants[slot];
		const struct shape *shape = want & WANT_EVENT ? shape_find(abi_name(slot)) : NULL;
		bool counted = !tracing->trace->launched || want & WANT_COUNT ||
			       hazard_watches(abi_name(slot)) ||
			       shape_find(abi_name(slot))->action == ACTION_EXEC;

		tracer->shapes[slot] = shape;
		tracer->counted[slot] = counted;
		rules[slot].verdict = counted || shape ? SECCOMP_RET_TRACE : SECCOMP_RET_ALLOW;
		rules[slot].only_as = counted || slot >= SLOT_SOCKETCALL ? NULL : shape;
		tracing->trace->partial |= !counted;
	}
	if (tracing->trace->partial)
		tracing->filter = filter_compile(rules);
	return tracer;
}

static struct thread *find_thread(struct tracer *tracer, int tid)
{
	struct thread *thread = g_hash_table_lookup(tracer->threads, GINT_TO_POINTER(tid));

	if (!thread) {
		thread = g_new0(struct thread, 1);
		thread->interrupted =
			tracer->tracing->trace->launched ? -1 : tracee_interrupted_call(tid);
		g_hash_table_insert(tracer->threads, GINT_TO_POINTER(tid), thread);
		g_hash_table_add(tracer->tracing->running, GINT_TO_POINTER(tid));
	}
	return thread;
}

static bool seize_thread(struct tracer *tracer, int tid, GError **err)
{
	long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
		       PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |
		       (tracer->tracing->trace->launched ? PTRACE_O_EXITKILL : 0) |
		       (tracer->tracing->filter ? PTRACE_O_TRACESECCOMP : 0);

	if (!ptrace(PTRACE_SEIZE, tid, 0, options)) {
		ptrace(PTRACE_INTERRUPT, tid, 0, 0);
		return true;
	}

	int error = errno, other = proc_number(tid, "TracerPid", 10);
	if (!proc_is_alive(tid))
		return true;
	if (other)
		return fail(err, FAILURE_CANNOT_RUN,
			    "cannot trace process %d: process %d traces it already", tid, other);
	return fail(err, FAILURE_CANNOT_RUN,
		    "cannot trace process %d: %s; run as root, or as its user where "
		    "kernel.yama.ptrace_scope and the container allow ptrace",
		    tid, g_strerror(error));
}

/* Counts in @new the threads that we had to take hold of ourselves. */
static bool seize_process(struct tracer *tracer, int pid, unsigned *new, GError **err)
{
	g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
	g_autoptr(GArray) tids = proc_ids(folder);

	for (unsigned i = 0; i < tids->len; i++) {
		int tid = g_array_index(tids, int, i);

		if ((int)proc_number(tid, "TracerPid", 10) == gettid() || !proc_is_alive(tid))
			continue;
		if (!seize_thread(tracer, tid, err))
			return false;
		++*new;
	}
	return true;
}

static bool seize(void *data, GError **err)
{
	struct tracer *tracer = data;

	if (tracer->tracing->trace->launched)
		return seize_thread(tracer, tracer->tracing->root, err);
	/* Those that we do not hold yet can make more, so go round until none is new. */
	for (unsigned new = 1; new;) {
		g_autoptr(GArray) family = proc_family(tracer->tracing->root);

		new = 0;
		for (unsigned i = 0; i < family->len; i++)
			if (!seize_process(tracer, g_array_index(family, int, i), &new, err))
				return false;
	}
	return true;
}

static void deliver(struct tracer *tracer, struct thread *thread)
{
	const struct sink *sink = tracer->tracing->sink;
	g_autoptr(Event) event = g_steal_pointer(&thread->event);

	if (event)
		sink->notice(sink->data, event);
	*thread = (struct thread){ .interrupted = -1 };
}

static void enter_call(struct tracer *tracer, struct thread *thread, int tid,
		       const struct __ptrace_syscall_info *info)
{
	struct tracing *tracing = tracer->tracing;
	bool i386 = info->arch == AUDIT_ARCH_I386, ours = !tracer->started;
	/* A seccomp stop has these two in the same place. */
	struct stopped_call call = { .tid = tid,
				     .slot = slot_of(i386, info->entry.nr, info->entry.args[0]) };
	char spare[ABI_NAME_SIZE];
	const char *name = abi_spell(call.slot, info->entry.nr, spare);

	if (ours && call.slot != SYS_execve)
		return;
	tracer->started = true;

	bool again = thread->interrupted == (int64_t)info->entry.nr;
	deliver(tracer, thread);
	thread->in_call = true;
	for (size_t i = 0; i < G_N_ELEMENTS(call.arguments); i++)
		call.arguments[i] = i386 ? (uint32_t)info->entry.args[i] : info->entry.args[i];
	if (tracer->counted[call.slot] && !again) {
		thread->count = counts_entry(tracing->trace->counts, name);
		if (!thread->count->made++)
			thread->count->first = tracee_process(tid);
	}
	thread->call = call;
	hazard_check_call(&call, tracing->filter, tracing->trace);
	if (tracer->shapes[call.slot])
		thread->event = tracee_event(&call, tracer->shapes[call.slot]);
	/* The execve that starts the command is ours, though what it starts is judged. */
	if (tracing->sink->refuses &&
	    tracing->sink->refuses(tracing->sink->data, ours ? NULL : name, thread->event) &&
	    tracee_refuse(tid) && thread->event)
		thread->event->refused = true;
}

static bool read_memory(const struct seen_call *call, uint64_t address, void *buffer, size_t size)
{
	return tracee_read(call->task, address, buffer, size);
}

static void tell(const struct witness *witness, const struct stopped_call *call, int64_t result)
{
	struct seen_call seen = { abi_name(call->slot), call->tid, result, .read = read_memory };

	memcpy(seen.arguments, call->arguments, sizeof(seen.arguments));
	if (witness->see && seen.name && !slot_has_short_pointers(call->slot))
		witness->see(witness->data, &seen);
}

static void leave_call(struct tracer *tracer, struct thread *thread, int tid, int64_t result)
{
	const struct sink *sink = tracer->tracing->sink;
	struct event *event = thread->event;

	tell(&sink->witness, &thread->call, result);
	if (event)
		tracee_complete(tid, event, result);
	/* A script's interpreter shows only now. It has not run an instruction yet. */
	if (event && event->shebang && sink->refuses && sink->refuses(sink->data, NULL, event))
		event->refused = !kill(tid, SIGKILL);
	deliver(tracer, thread);
}

static void stop_at_call(struct tracer *tracer, struct thread *thread, int tid)
{
	struct __ptrace_syscall_info info = { 0 };

	if (ptrace(PTRACE_GET_SYSCALL_INFO, tid, sizeof(info), &info) < 0) {
		if (errno != ESRCH)
			trace_add_gap(tracer->tracing->trace, SIGHT_EVENTS,
				      "ptrace cannot read calls (%s); it needs Linux 5.6",
				      g_strerror(errno));
	} else if (info.op != PTRACE_SYSCALL_INFO_EXIT) {
		enter_call(tracer, thread, tid, &info);
	} else if (thread->in_call) {
		if (thread->count)
			thread->count->failed += info.exit.is_error != 0;
		leave_call(tracer, thread, tid, info.exit.rval);
	}
}

static void forget(struct tracer *tracer, int tid)
{
	/* It died in a call, which may have had its effect. */
	deliver(tracer, find_thread(tracer, tid));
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

		deliver(tracer, leader);
		*leader = *thread;
		*thread = (struct thread){ 0 };
		forget(tracer, former);
	}
	hazard_check_program(pid, tracer->tracing->trace);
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
		stop_at_call(tracer, thread, tid);
	else if (event == PTRACE_EVENT_EXEC)
		stop_at_exec(tracer, thread, tid);
	ptrace(tracer->tracing->filter && !thread->in_call ? PTRACE_CONT : PTRACE_SYSCALL, tid, 0,
	       event || signal == CALL_STOP ? 0 : signal);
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
	forget(tracer, tid);
	if (tid == tracing->root && tracing->trace->launched &&
	    tracing->trace->exit_status == EXIT_UNKNOWN)
		tracing->trace->exit_status = trace_exit_status(status);
	return true;
}

static void close_tracer(void *data)
{
	struct tracer *tracer = data;

	g_hash_table_unref(tracer->threads);
	g_free(tracer);
}

const struct tracer_ops tracer_ptrace = {
	.name = "ptrace",
	.can_refuse = true,
	.open = open_tracer,
	.seize = seize,
	.step = step,
	.close = close_tracer,
};
