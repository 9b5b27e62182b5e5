#include "trace/strace/follow.h"

#include "trace/stack/stack.h"
#include "trace/strace/event.h"
#include "trace/strace/parse/annotation.h"
#include "trace/strace/parse/value.h"
#include "trace/strace/seen.h"

#include <errno.h>
#include <linux/sched.h>
#include <stdlib.h>
#include <string.h>

#define ANY_NAMESPACE                                                                              \
	(CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID)

#define MOST_CONNECTING 64

struct follower {
	const struct sink *sink;
	struct trace *trace;
	struct tasks *tasks;
	GHashTable *kinds;
	bool any_events; /* without them, descriptors need no following */
	uint32_t last_namespace;
	GQueue connecting; /* events of connect that are held back until the log shows their end */
	struct stack *stack; /* of the last call, if that was an event: its frames come after it */
};

struct follower *follower_new(const struct sink *sink, struct trace *trace, struct tasks *tasks)
{
	struct follower *follower = g_new(struct follower, 1);

	*follower = (struct follower){ sink, trace, tasks,
				       g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
				       .last_namespace = STRACE_FIRST_NAMESPACE };
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		follower->any_events |= (sink->wants[slot] & ~WANT_COUNT) != 0;
	return follower;
}

static void release(struct follower *follower, GList *held)
{
	g_autoptr(Event) event = held->data;

	g_queue_delete_link(&follower->connecting, held);
	follower->sink->notice(follower->sink->data, event);
}

void follower_finish(struct follower *follower)
{
	while (follower->connecting.head)
		release(follower, follower->connecting.head);
}

void follower_free(struct follower *follower)
{
	g_queue_clear_full(&follower->connecting, (GDestroyNotify)event_free);
	stack_unref(follower->stack);
	g_hash_table_unref(follower->kinds);
	g_free(follower);
}

static void note_exit(struct follower *follower, const struct task *task, int status)
{
	/* Of several runs, the first that failed stands. */
	if (task->command && !task->claimed && follower->trace->exit_status <= 0)
		follower->trace->exit_status = status;
}

void follower_end(struct follower *follower, struct task *task, int wait_status)
{
	const struct sink *sink = follower->sink;

	note_exit(follower, task, trace_exit_status(wait_status));
	if (sink->ended && (!task->process.pid || task->leader == task->process.pid))
		sink->ended(sink->data, &task->process, wait_status);
	tasks_end(follower->tasks, task);
}

void follower_add_frame(struct follower *follower, const char *text)
{
	if (follower->stack)
		stack_add_text(follower->stack, text);
}

void follower_end_stack(struct follower *follower)
{
	g_clear_pointer(&follower->stack, stack_unref);
}

/* Its result; -1 if it failed or never returned. */
static int result_of(const struct finished_call *finished)
{
	return finished->call->result ? strace_read_id(finished->call->result) : -1;
}

static void begin_fork(struct follower *follower, struct task *task, const struct call_kind *kind,
		       const char *text)
{
	struct strace_call call;
	struct context context;
	uint64_t flags;

	strace_split_call(text, &call);
	strace_read_flags(kind->count->call, kind->shape, &call, &flags);

	/* The files of -ff are read one after another, so their threads cannot share a table. */
	bool shares = flags & CLONE_FILES, in_order = !tasks_are_apart(follower->tasks);
	if (shares && !in_order)
		descriptors_doubt(task->context.descriptors);
	context_inherit(&context, &task->context, shares && in_order);
	context_enter(&context, flags, flags & ANY_NAMESPACE ? ++follower->last_namespace : 0);
	context.namespaces[NAMESPACE_PID] = context.namespaces[NAMESPACE_CHILD_PID];
	tasks_begin_fork(follower->tasks, task, &context, flags & CLONE_THREAD);
}

static void follow_fork(struct follower *follower, struct task *task,
			const struct finished_call *finished)
{
	int pid = result_of(finished);

	if (pid <= 0)
		tasks_cancel_fork(follower->tasks, task);
	else
		tasks_add_child(follower->tasks, task,
				context_has_own_pids(&task->context)
					? pid
					: strace_translated_pid(finished->call->result));
}

static void follow_exit(struct follower *follower, struct task *task,
			G_GNUC_UNUSED const struct finished_call *finished)
{
	tasks_end(follower->tasks, task);
}

static void follow_exit_group(struct follower *follower, struct task *task,
			      const struct finished_call *finished)
{
	note_exit(follower, task, strtol(finished->call->arguments[0].start, NULL, 0) & 0xff);
	tasks_end_process(follower->tasks, task->leader);
	tasks_end(follower->tasks, task);
}

/* On stderr, the first process has no id on its lines until there is a second. */
static void follow_own_id(G_GNUC_UNUSED struct follower *follower, struct task *task,
			  const struct finished_call *finished)
{
	if (!task->leader && task->first)
		task->leader = MAX(result_of(finished), 0);
}

/* The threads of a process share their folders, unless one has a mount namespace to itself. */
static void move(struct follower *follower, struct task *task, const struct finished_call *finished,
		 bool root)
{
	if (result_of(finished))
		return;

	g_autofree char *folder = context_find_folder(&task->context, finished->call->arguments[0]);
	g_autoptr(GPtrArray) threads = tasks_of_process(follower->tasks, task);
	for (unsigned i = 0; i < threads->len; i++) {
		struct context *context = &((struct task *)threads->pdata[i])->context;
		char **place = root ? &context->root : &context->cwd;

		if (context->namespaces[NAMESPACE_MOUNT] !=
		    task->context.namespaces[NAMESPACE_MOUNT])
			continue;
		g_free(*place);
		*place = g_strdup(folder);
		context->cwd_is_real &= root;
	}
	task->guessed = false;
}

static void follow_chdir(struct follower *follower, struct task *task,
			 const struct finished_call *finished)
{
	move(follower, task, finished, false);
}

static void follow_chroot(struct follower *follower, struct task *task,
			  const struct finished_call *finished)
{
	move(follower, task, finished, true);
}

static void follow_unshare(struct follower *follower, struct task *task,
			   const struct finished_call *finished)
{
	uint64_t flags;

	strace_read_number(finished->call->arguments[0].start, &flags);
	if (!result_of(finished))
		context_enter(&task->context, flags, ++follower->last_namespace);
}

static void follow_setns(struct follower *follower, struct task *task,
			 const struct finished_call *finished)
{
	const struct span *arguments = finished->call->arguments;
	uint64_t flags;

	if (result_of(finished))
		return;
	strace_read_number(arguments[1].start, &flags);
	flags = flags ? flags : strace_annotated_namespace(arguments[0]);
	context_enter(&task->context, flags ? flags : ANY_NAMESPACE,
		      flags ? ++follower->last_namespace : 0);
	task->guessed = false;
}

static void set_group(struct follower *follower, struct task *task, int group)
{
	g_autoptr(GPtrArray) threads = tasks_of_process(follower->tasks, task);

	for (unsigned i = 0; i < threads->len; i++)
		((struct task *)threads->pdata[i])->context.group = MAX(group, 0);
}

static void follow_setsid(struct follower *follower, struct task *task,
			  const struct finished_call *finished)
{
	if (!finished->error)
		set_group(follower, task, result_of(finished));
}

static void follow_setpgid(struct follower *follower, struct task *task,
			   const struct finished_call *finished)
{
	int pid = strace_read_id(finished->call->arguments[0].start);
	int group = strace_read_id(finished->call->arguments[1].start);
	bool own_pids = context_has_own_pids(&task->context);
	struct task *target = !pid ? task : own_pids ? tasks_look_up(follower->tasks, pid) : NULL;

	if (target && !result_of(finished))
		set_group(follower, target, group || !own_pids ? group : target->leader);
}

static bool tells_refusal(const struct span *getsockopt)
{
	const char *value = getsockopt[3].start;
	uint64_t option;

	return strace_read_number(getsockopt[2].start, &option) && option == SO_ERROR &&
	       (g_str_has_prefix(value, "[ECONNREFUSED]") ||
		(*value == '[' && strace_read_id(value + 1) == ECONNREFUSED));
}

/* For a call on the socket of a connect that did not wait. Only SO_ERROR says how that ended. */
static void follow_connecting(struct follower *follower, struct task *task,
			      const struct finished_call *finished)
{
	const struct span *arguments = finished->call->arguments;

	for (GList *held = follower->connecting.head; held; held = held->next) {
		struct event *event = held->data;

		if (event->process.pid == task->leader &&
		    (int)event->arguments[0] == strace_read_id(arguments[0].start)) {
			event->descriptor.refused = tells_refusal(arguments);
			release(follower, held);
			return;
		}
	}
}

static const struct row {
	void (*follow)(struct follower *follower, struct task *task,
		       const struct finished_call *finished);
	const char *calls[3];
} rows[] = {
	{ follow_exit, { "exit" } },
	{ follow_exit_group, { "exit_group" } },
	{ follow_own_id, { "getpid", "set_tid_address" } },
	{ follow_chdir, { "chdir", "fchdir" } },
	{ follow_chroot, { "chroot" } },
	{ follow_unshare, { "unshare" } },
	{ follow_setns, { "setns" } },
	{ follow_connecting, { "close", "getsockopt" } },
	{ follow_setsid, { "setsid" } },
	{ follow_setpgid, { "setpgid" } },
};

struct call_kind *follower_find(const struct follower *follower, const char *name)
{
	return g_hash_table_lookup(follower->kinds, name);
}

struct call_kind *follower_add(struct follower *follower, const char *name)
{
	struct call_kind *kind = follower_find(follower, name);

	if (kind)
		return kind;
	kind = g_new(struct call_kind, 1);
	*kind = (struct call_kind){ counts_entry(follower->trace->counts, name), shape_find(name),
				    sink_wants(follower->sink, name),
				    .follow_descriptors = descriptor_call_follower(name) };
	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
		if (g_strv_contains(rows[i].calls, name))
			kind->follow_task = rows[i].follow;
	if (kind->shape->forks)
		kind->follow_task = follow_fork;
	g_hash_table_insert(follower->kinds, kind->count->call, kind);
	return kind;
}

void follower_begin(struct follower *follower, struct task *task, struct call_kind *kind,
		    const char *text)
{
	if (!kind->count->made++)
		kind->count->first = task->process;
	if (kind->shape->forks)
		begin_fork(follower, task, kind, text);
}

/* With -y, a call that takes AT_FDCWD says where that is. */
static void learn_cwd(struct context *context, struct span fd)
{
	bool is_cwd = g_str_has_prefix(fd.start, "AT_FDCWD") || g_str_has_prefix(fd.start, "-100");
	char *path = is_cwd ? strace_read_fd_path(fd) : NULL;

	if (!path)
		return;
	g_free(context->cwd);
	context->cwd = path;
	context->cwd_is_real = true;
}

static void deliver(struct follower *follower, struct call_kind *kind,
		    const struct finished_call *finished)
{
	const struct sink *sink = follower->sink;
	bool sample = kind->wants & WANT_SAMPLE && kind->samples < MOST_SAMPLES;

	if (!sample && !(kind->wants & WANT_EVERY) &&
	    !(kind->wants & WANT_EVENT && strace_call_may_matter(finished, sink)))
		return;
	kind->samples += sample;
	follower->stack = stack_new();

	g_autoptr(GPtrArray) events = strace_events(finished);
	for (unsigned i = 0; i < events->len; i++) {
		struct event *event = events->pdata[i];

		event->sample = sample && !i;
		event->stack = stack_ref(follower->stack);
		if (event->error == EINPROGRESS && !kind->shape->data)
			g_queue_push_tail(&follower->connecting,
					  g_steal_pointer(&events->pdata[i]));
		else
			sink->notice(sink->data, event);
	}
	if (follower->connecting.length > MOST_CONNECTING)
		release(follower, follower->connecting.head);
}

static void rename_task(struct task *task, const struct strace_call *exec)
{
	g_autofree char *path = strace_read_text(exec->arguments[0].start, NULL);
	g_autofree char *name = g_path_get_basename(path ? path : "?");

	g_strlcpy(task->process.name, name, sizeof(task->process.name));
}

void follower_complete(struct follower *follower, struct task *task, struct call_kind *kind,
		       const struct strace_call *call, bool compat)
{
	struct context *context = &task->context;
	struct finished_call finished = {
		kind->count->call, kind->shape, call, call->result ? strace_error(call->result) : 0,
		task->process,     context
	};
	/* The path of a chdir or a chroot is read from where its caller was before. */
	bool has_path = kind->shape->path[0];

	follower_end_stack(follower);
	kind->count->failed += finished.error != 0;
	if (!compat && follower->sink->witness.see)
		strace_tell(&follower->sink->witness, finished.name, task->process.pid, call);
	if (follower->any_events && !context->cwd_is_real && kind->shape->fd[0] == 1)
		learn_cwd(context, call->arguments[0]);
	if (follower->any_events && call->result)
		kind->follow_descriptors(
			context->descriptors,
			&(struct descriptor_call){ call, finished.error,
						   context->namespaces[NAMESPACE_NET],
						   context_has_own_pids(context) });
	if (kind->follow_task && !has_path)
		kind->follow_task(follower, task, &finished);
	finished.process.pid = task->leader ? task->leader : task->process.pid;
	deliver(follower, kind, &finished);
	if (kind->follow_task && has_path)
		kind->follow_task(follower, task, &finished);
	if (kind->shape->action == ACTION_EXEC && !kind->shape->fd[0] && !finished.error)
		rename_task(task, call);
}
