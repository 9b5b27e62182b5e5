#include "trace/strace/calls.h"

#include "base/failure.h"
#include "trace/strace/clues.h"
#include "trace/strace/event.h"
#include "trace/strace/seen.h"
#include "trace/strace/tasks.h"

#include <linux/sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NAMES 4096
#define MOST_TASKS 32768
#define MOST_HELD_BYTES (16 << 20)

struct strace_calls {
	const struct sink *sink;
	struct trace *trace;
	struct tasks *tasks;
	size_t held; /* bytes of unfinished calls */
	struct strace_clues clues;

	struct {
		const char *path;
		size_t line;
		bool any, launched, detached, i386;
		bool own;    /* it has pids as -o writes them, so no program's output is in it */
		bool broken; /* the last line was broken off by other output, and goes on */
		int broken_pid;
	} file;
};

static bool makes_task(const char *name)
{
	return g_strv_contains((const char *[]){ "clone", "clone3", "fork", "vfork", NULL }, name);
}

static void note_exit(struct strace_calls *calls, const struct task *task, int status)
{
	/* Of several runs, the first that failed stands. */
	if (task->command && !task->claimed && calls->trace->exit_status <= 0)
		calls->trace->exit_status = status;
}

/* What the call does to the tasks themselves. */
static void follow(struct strace_calls *calls, struct task *task, const char *name,
		   const struct strace_call *call)
{
	int result = call->result ? strtol(call->result, NULL, 0) : -1;

	if (result > 0 && makes_task(name)) {
		struct span flags = call->arguments[!strcmp(name, "clone")];

		tasks_add_child(calls->tasks, task, result, strace_flags(flags) & CLONE_THREAD);
	} else if (!result && *call->result != '?' &&
		   (!strcmp(name, "chdir") || !strcmp(name, "fchdir"))) {
		char *folder = strace_new_folder(call, task->cwd);

		g_free(task->cwd);
		task->cwd = folder;
	} else if (!strcmp(name, "exit_group")) {
		note_exit(calls, task, strtol(call->arguments[0].start, NULL, 0) & 0xff);
		tasks_end_process(calls->tasks, task->group);
		tasks_end(calls->tasks, task);
	} else if (!strcmp(name, "exit")) {
		tasks_end(calls->tasks, task);
	}
}

static void complete(struct strace_calls *calls, struct task *task, struct count *count,
		     const struct strace_call *call)
{
	const struct shape *shape =
		sink_wants(calls->sink, count->call) & WANT_EVENT ? shape_find(count->call) : NULL;
	g_autoptr(Event) event = shape ? strace_event(count->call, shape, call, task->cwd) : NULL;
	bool failed = call->result && strace_error(call->result), cut;

	count->failed += failed;
	if (!calls->file.i386)
		strace_tell(&calls->sink->witness, count->call, task->process.pid, call);
	if (event) {
		event->process = task->process;
		calls->sink->notice(calls->sink->data, event);
	}
	if (!failed && !strcmp(count->call, "execve")) {
		g_autofree char *path = strace_read_text(call->arguments[0].start, &cut);
		g_autofree char *name = g_path_get_basename(path ? path : "?");

		g_strlcpy(task->process.name, name, sizeof(task->process.name));
	}
	follow(calls, task, count->call, call);
}

static void release_text(struct strace_calls *calls, struct task *task)
{
	calls->held -= task->text->len;
	g_string_free(g_steal_pointer(&task->text), true);
	task->count = NULL;
}

/* The call never returned, and may have had its effect. */
static void abandon(void *data, struct task *task)
{
	struct strace_call call;

	if (!task->count)
		return;
	strace_split_call(task->text->str, &call);
	call.result = NULL;
	complete(data, task, task->count, &call);
	release_text(data, task);
}

/* Takes " <unfinished ...>" or its like off the end. */
static bool cut_mark(struct strace_calls *calls, struct task *task, char *text)
{
	char *mark = g_str_has_suffix(text, " ...>") ? strrchr(text, '<') : NULL;

	if (!mark)
		return false;
	calls->file.detached |= g_str_has_prefix(mark, "<detached");
	/* Its exec has worked, and it goes on as its process's first thread. */
	if (g_str_has_prefix(mark, "<pid changed"))
		tasks_end(calls->tasks, task);
	mark[mark > text && mark[-1] == ' ' ? -1 : 0] = '\0';
	return true;
}

/* Output of the program's may stand between the arguments and the result. */
static bool split_leniently(const char *text, const char *last_part, struct strace_call *call)
{
	if (strace_split_call(text, call))
		return true;

	const char *equals = g_strrstr(last_part, " = "), *before = equals;
	while (before && before > last_part && *before == ' ')
		before--;
	if (!equals || *before != ')' || !equals[3] || !strchr(G_CSET_DIGITS "-?", equals[3]))
		return false;
	call->result = equals + 3;
	return true;
}

/* Adds to the text of the task's call, and completes the call if that is all of it. */
static void go_on(struct strace_calls *calls, struct task *task, struct count *count, char *part)
{
	bool marked = cut_mark(calls, task, part);
	struct strace_call call;

	if (task->text) {
		g_string_append(task->text, part);
		calls->held += strlen(part);
	}
	if (!marked &&
	    (calls->file.own ? strace_split_call(task->text ? task->text->str : part, &call)
			     : split_leniently(task->text ? task->text->str : part, part, &call))) {
		complete(calls, task, count, &call);
		if (task->text)
			release_text(calls, task);
		return;
	}
	if (!task->text) {
		task->count = count;
		task->text = g_string_new(part);
		calls->held += task->text->len;
	}
	calls->file.broken = !marked;
	calls->file.broken_pid = task->process.pid;
}

static struct task *find_task(struct strace_calls *calls, const struct process *told, bool new_call)
{
	struct task *task = tasks_find(calls->tasks, told->pid, new_call);

	calls->clues.child_lines |= !task->first || task->claimed;
	if (*told->name)
		memcpy(task->process.name, told->name, sizeof(told->name));
	return task;
}

static void begin_call(struct strace_calls *calls, const struct process *told, const char *logged,
		       char *rest)
{
	char spare[ABI_NAME_SIZE];
	const char *name = strace_settle_name(logged, calls->file.i386, spare);
	struct task *task = find_task(calls, told, true);
	struct count *count = counts_entry(calls->trace->counts, name);

	abandon(calls, task);
	if (!task->calls++ && task->first && !strcmp(name, "execve"))
		task->command = calls->file.launched = calls->trace->launched = true;
	if (!count->made++)
		count->first = task->process;
	if (makes_task(name))
		tasks_begin_fork(calls->tasks, task);
	if (name != logged && sink_wants(calls->sink, name) & WANT_EVENT)
		trace_add_gap(calls->trace, SIGHT_CHANGES,
			      "%s:%zu: this strace is too old to show the arguments of %s",
			      calls->file.path, calls->file.line, name);
	calls->file.any = true;
	go_on(calls, task, count, rest);
}

static void note_damage(struct strace_calls *calls)
{
	trace_add_gap(calls->trace, SIGHT_EVENTS, "%s:%zu: this line is damaged, or not strace's",
		      calls->file.path, calls->file.line);
}

static void resume_call(struct strace_calls *calls, const struct process *told, char *rest)
{
	struct task *task = find_task(calls, told, false);

	if (task->count)
		go_on(calls, task, task->count, rest);
	/* With -ff, an exec by a further thread began in that thread's file. */
	else if (!g_str_has_prefix(rest, ")"))
		note_damage(calls);
}

static int signal_number(const char *name)
{
	size_t length = strcspn(name, " ");

	for (int number = 1; number < NSIG; number++)
		if (sigabbrev_np(number) && !strncmp(sigabbrev_np(number), name, length))
			return number;
	return g_str_has_prefix(name, "IO ") ? SIGIO : 0; /* which the C library calls POLL */
}

static const char *after(const char *text, const char *start)
{
	return g_str_has_prefix(text, start) ? text + strlen(start) : NULL;
}

static void read_end(struct strace_calls *calls, const struct process *told, const char *how)
{
	struct task *task = find_task(calls, told, false);
	const char *rest;

	if ((rest = after(how, "superseded by execve in pid "))) {
		tasks_supersede(calls->tasks, task, strtol(rest, NULL, 10));
		return;
	}
	abandon(calls, task);
	if ((rest = after(how, "exited with "))) {
		calls->clues.exit = true;
		note_exit(calls, task, strtol(rest, NULL, 10) & 0xff);
	} else if ((rest = after(how, "killed by SIG"))) {
		note_exit(calls, task, 128 + signal_number(rest));
	}
	tasks_end(calls->tasks, task);
}

/* On stderr, strace's own notices may begin in the middle of a line. Takes one off the end. */
static bool cut_notice(struct strace_calls *calls, char *line)
{
	char *notice = g_strrstr(line, "strace: ");

	if (!notice || (notice > line &&
			(!g_str_has_prefix(notice, "strace: Process ") || strpbrk(notice, "\")"))))
		return false;
	calls->file.detached |= g_str_has_suffix(notice, " detached");
	if (strstr(notice, " runs in "))
		calls->file.i386 = strstr(notice, "32 bit");
	/* It is named by the path that it was run by. */
	*(*line == '/' && !memchr(line, ' ', notice - line) ? line : notice) = '\0';
	return true;
}

/* Stack frames of -k, and dumps of -e read= and -e write=. */
static bool is_aside(const char *line)
{
	return line[0] == ' ' && line[1] && strchr(">|*", line[1]) && line[2] == ' ';
}

static bool read_record(struct strace_calls *calls, char *line)
{
	char name[ABI_NAME_SIZE];
	struct strace_call unused;
	struct process told;
	bool bare_pid;
	const char *body = strace_skip_leader(line, &told, &bare_pid), *rest;

	if ((rest = strace_read_name(body, "(", name))) {
		/* A program may print "main(", but hardly a whole call. */
		if (!counts_find(calls->trace->counts, name) && !abi_knows(name) &&
		    !g_str_has_suffix(rest, " ...>") && !strace_split_call(rest, &unused))
			return false;
		calls->file.own |= bare_pid;
		begin_call(calls, &told, name, (char *)rest);
	} else if (g_str_has_prefix(body, "<... ") &&
		   (rest = strace_read_name(body + strlen("<... "), " resumed>", name))) {
		resume_call(calls, &told, (char *)rest);
	} else if ((rest = after(body, "+++ ")) && g_str_has_suffix(rest, " +++")) {
		read_end(calls, &told, rest);
	} else if (g_str_has_prefix(body, "--- SIGCHLD {")) {
		calls->clues.child_signal = true;
	} else if ((rest = after(body, "[ Process "))) {
		calls->file.i386 = strstr(rest, "32 bit");
	} else {
		/* A signal, or a call of a thread that was killed before strace could read it. */
		return g_str_has_prefix(body, "--- SIG") || g_str_has_prefix(body, "--- stopped") ||
		       (calls->file.any && g_str_has_prefix(body, "???")) ||
		       g_str_has_prefix(body, "<... ???");
	}
	return true;
}

bool strace_calls_offer(struct strace_calls *calls, char *line, size_t number)
{
	bool broken = calls->file.broken;
	struct strace_call unused;

	calls->file.line = number;
	if (is_aside(line))
		return calls->file.any;
	if (!calls->file.own && cut_notice(calls, line) && !*line)
		return true;
	calls->file.broken = false;
	if (broken && calls->file.own)
		note_damage(calls);
	if (read_record(calls, line))
		return true;
	if (broken && !calls->file.own) {
		struct task *task = tasks_find(calls->tasks, calls->file.broken_pid, false);

		/* Until its end comes, the lines are the program's, and are not kept. */
		calls->file.broken = !g_str_has_suffix(line, " ...>") && !strstr(line, " = ");
		if (!calls->file.broken && task->count)
			go_on(calls, task, task->count, line);
		return false;
	}

	/* The program's output may not have ended its line. */
	char *rest = calls->file.own ? NULL : strstr(line, "[pid ");
	if (rest && read_record(calls, rest))
		return true;
	if (calls->file.own || (calls->file.any && split_leniently("", line, &unused)))
		note_damage(calls);
	return false;
}

struct strace_calls *strace_calls_new(const struct sink *sink, struct trace *trace)
{
	struct strace_calls *calls = g_new0(struct strace_calls, 1);

	calls->sink = sink;
	calls->trace = trace;
	calls->tasks = tasks_new(abandon, calls);
	return calls;
}

void strace_calls_free(struct strace_calls *calls)
{
	if (calls)
		tasks_free(calls->tasks);
	g_free(calls);
}

void strace_calls_begin_file(struct strace_calls *calls, const char *path, int pid)
{
	memset(&calls->file, 0, sizeof(calls->file));
	calls->file.path = path;
	tasks_begin_file(calls->tasks, pid);
}

bool strace_calls_any(const struct strace_calls *calls)
{
	return calls->file.any;
}

bool strace_calls_check_limits(const struct strace_calls *calls, GError **err)
{
	if (counts_size(calls->trace->counts) > MOST_NAMES)
		return fail(err, FAILURE_INPUT, "more than the limit of %d different calls",
			    MOST_NAMES);
	if (tasks_count(calls->tasks) > MOST_TASKS)
		return fail(err, FAILURE_INPUT, "more than the limit of %d threads at once",
			    MOST_TASKS);
	return calls->held <= MOST_HELD_BYTES ||
	       fail(err, FAILURE_INPUT, "more than the limit of %d MiB of unfinished calls",
		    MOST_HELD_BYTES >> 20);
}

void strace_calls_end_file(struct strace_calls *calls, bool had_table)
{
	unsigned running = tasks_end_file(calls->tasks);
	/* A server that strace was attached to outlives the log. */
	bool let_go = !calls->file.launched && (calls->file.detached || had_table);

	calls->clues.let_go |= let_go;
	if (!let_go && (running || calls->file.broken))
		trace_add_gap(
			calls->trace, SIGHT_ALL,
			"%s is cut short: it ends while %u of its processes and threads still "
			"run. Let strace finish, and leave out -qq",
			calls->file.path, MAX(running, 1));
}

void strace_calls_finish(struct strace_calls *calls)
{
	calls->clues.missing_children = tasks_missing(calls->tasks);
	strace_clues_judge(&calls->clues, calls->trace);
}
