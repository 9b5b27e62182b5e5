#include "trace/strace/calls.h"

#include "base/failure.h"
#include "trace/strace/clues.h"
#include "trace/strace/follow.h"
#include "trace/strace/parse/value.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#define MOST_NAMES 4096
#define LOADER_CALLS 8 /* it has shown itself by then */
#define MOST_TASKS 32768
#define MOST_HELD_BYTES (16 << 20)

struct strace_calls {
	struct trace *trace;
	struct tasks *tasks;
	struct follower *follower;
	size_t held; /* bytes of unfinished calls */
	unsigned
		writers; /* how many of those write, and so may put a program's output in the log */
	struct strace_clues clues;

	struct {
		const char *path;
		size_t line;
		bool any, launched, detached, compat;
		bool own;    /* it has pids as -o writes them, so no program's output is in it */
		bool broken; /* the last line was broken off by other output, and goes on */
		int broken_pid, lowest_pid;
		bool pids;         /* on a line, or in its name */
		unsigned attached; /* threads, by strace's notices */
	} file;
};

static void release_text(struct strace_calls *calls, struct task *task)
{
	calls->held -= task->text->len;
	calls->writers -= task->call->shape->action == ACTION_WRITE;
	g_string_free(g_steal_pointer(&task->text), true);
	task->call = NULL;
}

/* The call never returned, and may have had its effect. */
static void abandon(void *data, struct task *task)
{
	struct strace_calls *calls = data;
	struct strace_call call;

	if (!task->call)
		return;
	strace_split_call(task->text->str, &call);
	call.result = NULL;
	follower_complete(calls->follower, task, task->call, &call, calls->file.compat);
	release_text(calls, task);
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
static void go_on(struct strace_calls *calls, struct task *task, struct call_kind *kind, char *part)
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
		follower_complete(calls->follower, task, kind, &call, calls->file.compat);
		if (task->text)
			release_text(calls, task);
		return;
	}
	if (!task->text) {
		task->call = kind;
		task->text = g_string_new(part);
		calls->held += task->text->len;
		calls->writers += kind->shape->action == ACTION_WRITE;
	}
	calls->file.broken = !marked;
	calls->file.broken_pid = task->process.pid;
}

static struct task *find_task(struct strace_calls *calls, const struct process *told, bool new_call)
{
	struct task *task = tasks_find(calls->tasks, told->pid, new_call);

	calls->file.pids |= told->pid != 0;
	if (!calls->file.lowest_pid || told->pid < calls->file.lowest_pid)
		calls->file.lowest_pid = told->pid;
	calls->clues.child_lines |= !task->first || task->claimed;
	if (*told->name)
		memcpy(task->process.name, told->name, sizeof(told->name));
	return task;
}

/* A loader opens shared libraries, and Go's runtime asks the size of a huge page. */
static bool is_runtimes_open(const char *arguments)
{
	const char *quote = strchr(arguments, '"');
	g_autofree char *path = quote ? strace_read_text(quote, NULL) : NULL;

	return path && ((strstr(path, "/lib") && strstr(path, ".so")) ||
			g_str_has_suffix(path, "/hpage_pmd_size"));
}

static void begin_call(struct strace_calls *calls, const struct process *told, const char *logged,
		       char *rest)
{
	char spare[ABI_NAME_SIZE];
	const char *name = strace_settle_name(logged, calls->file.compat, spare);
	struct task *task = find_task(calls, told, true);
	struct call_kind *kind = follower_add(calls->follower, name);

	abandon(calls, task);
	if (!task->calls++ && task->first && !strcmp(name, "execve"))
		task->command = calls->file.launched = calls->trace->launched = true;
	follower_begin(calls->follower, task, kind, rest);
	if (name != logged && kind->wants & (WANT_EVENT | WANT_EVERY) && kind->shape->path[0])
		trace_add_gap(calls->trace, SIGHT_CHANGES | SIGHT_ARGUMENTS,
			      "%s:%zu: this strace is too old to show the arguments of %s",
			      calls->file.path, calls->file.line, name);
	if (!calls->clues.runtime_open && !calls->file.launched &&
	    kind->shape->action == ACTION_OPEN)
		calls->clues.runtime_open = is_runtimes_open(rest);
	if (task->command && task->calls < LOADER_CALLS && strstr(rest, "\"/etc/ld.so.preload\""))
		calls->clues.loader = true;
	calls->file.any = true;
	go_on(calls, task, kind, rest);
}

static void note_damage(struct strace_calls *calls)
{
	trace_add_gap(
		calls->trace, SIGHT_EVENTS, "%s:%zu: this line is damaged, or not strace's%s",
		calls->file.path, calls->file.line,
		calls->file.own
			? ""
			: "; to keep the program's output out, record with strace -f -o FILE");
}

static void resume_call(struct strace_calls *calls, const struct process *told, const char *name,
			char *rest)
{
	struct task *task = find_task(calls, told, false);

	if (task->call)
		go_on(calls, task, task->call, rest);
	/* With -ff, an exec by a further thread began in that thread's file. */
	else if (shape_find(name)->action != ACTION_EXEC)
		note_damage(calls);
}

static const char *after(const char *text, const char *start)
{
	return g_str_has_prefix(text, start) ? text + strlen(start) : NULL;
}

static void read_end(struct strace_calls *calls, const struct process *told, const char *how)
{
	struct task *task = find_task(calls, told, false);
	const char *rest;
	uint64_t signal;

	if ((rest = after(how, "superseded by execve in pid "))) {
		tasks_supersede(calls->tasks, task, strtol(rest, NULL, 10));
		return;
	}
	abandon(calls, task);
	if ((rest = after(how, "exited with "))) {
		calls->clues.exit = true;
		calls->clues.eldest_exit = told->pid <= calls->file.lowest_pid;
		follower_end(calls->follower, task, W_EXITCODE(strtol(rest, NULL, 10) & 0xff, 0));
	} else if ((rest = after(how, "killed by ")) && strace_read_number(rest, &signal)) {
		follower_end(calls->follower, task, W_EXITCODE(0, signal % NSIG));
	} else {
		tasks_end(calls->tasks, task);
	}
}

/* On stderr, strace's own notices may begin in the middle of a line. Takes one off the end. */
static bool cut_notice(struct strace_calls *calls, char *line)
{
	char *notice = g_strrstr(line, "strace: ");

	if (!notice || (notice > line &&
			(!g_str_has_prefix(notice, "strace: Process ") || strpbrk(notice, "\")"))))
		return false;
	calls->file.detached |= g_str_has_suffix(notice, " detached");
	calls->file.attached +=
		g_str_has_suffix(notice, " attached") + 2 * g_str_has_suffix(notice, " threads");
	if (strstr(notice, " runs in "))
		calls->file.compat = strstr(notice, "32 bit");
	/* It is named by the path that it was run by. */
	*(*line == '/' && !memchr(line, ' ', notice - line) ? line : notice) = '\0';
	return true;
}

/* Stack frames of -k, and dumps of -e read= and -e write=. */
static bool is_aside(const char *line)
{
	return line[0] == ' ' && line[1] && strchr(">|*", line[1]) && line[2] == ' ';
}

/* Such as "doneopenat", where a program's output did not end its line. */
static bool ends_in_a_call(const char *name)
{
	while (*++name)
		if (abi_knows(name))
			return true;
	return false;
}

static bool read_call(struct strace_calls *calls, const struct process *told, bool bare_pid,
		      const char *name, char *rest)
{
	struct strace_call unused;

	if (!follower_find(calls->follower, name) && !abi_knows(name)) {
		/* A program may print "main(", but hardly a whole call. */
		if (!g_str_has_suffix(rest, " ...>") && !strace_split_call(rest, &unused))
			return false;
		if (!calls->file.own && ends_in_a_call(name))
			note_damage(calls);
	}
	if (bare_pid && calls->file.any && !calls->file.own)
		note_damage(calls);
	calls->file.own |= bare_pid;
	begin_call(calls, told, name, rest);
	return true;
}

static void read_child_signal(struct strace_calls *calls, const struct process *told,
			      const char *info)
{
	const struct task *parent = tasks_look_up(calls->tasks, told->pid);
	uint64_t pid;

	calls->clues.child_signal = true;
	/* strace -f -p leaves alone the children that were there before it. */
	calls->clues.strange_child |=
		!calls->file.launched && parent && context_has_own_pids(&parent->context) &&
		strace_read_field(info, "si_pid", &pid) && !tasks_have_shown(calls->tasks, pid);
}

static bool read_record(struct strace_calls *calls, char *line)
{
	char name[ABI_NAME_SIZE];
	struct process told;
	bool bare_pid;
	const char *body = strace_skip_leader(line, &told, &bare_pid), *rest;
	/*
	 * While one thread is in a write, strace names the pid of any other. Should that thread
	 * have gone without a word, the command is never seen to end, and that is a gap.
	 */
	bool is_output = !told.pid && calls->writers && calls->file.launched &&
			 (tasks_count(calls->tasks) > 1 || !g_str_has_prefix(body, "+++ "));

	if ((rest = strace_read_name(body, "(", name)))
		return is_output || read_call(calls, &told, bare_pid, name, (char *)rest);
	if (g_str_has_prefix(body, "<... ") &&
	    (rest = strace_read_name(body + strlen("<... "), " resumed>", name))) {
		resume_call(calls, &told, name, (char *)rest);
	} else if ((rest = after(body, "+++ ")) && g_str_has_suffix(rest, " +++") && !is_output) {
		read_end(calls, &told, rest);
	} else if ((rest = after(body, "--- SIGCHLD ")) && *rest == '{') {
		read_child_signal(calls, &told, rest);
	} else if ((rest = after(body, "[ Process "))) {
		calls->file.compat = strstr(rest, "32 bit");
	} else {
		/* A signal, or a call of a thread that was killed before strace could read it. */
		return g_str_has_prefix(body, "--- SIG") || g_str_has_prefix(body, "--- stopped") ||
		       (calls->file.any && g_str_has_prefix(body, "???")) ||
		       g_str_has_prefix(body, "<... ???");
	}
	return true;
}

/* strace ends a line before it begins another, so until that end the lines are the program's. */
static void read_rest_of_broken(struct strace_calls *calls, char *line)
{
	struct task *task = tasks_find(calls->tasks, calls->file.broken_pid, false);

	if (g_str_has_prefix(line, "[pid "))
		note_damage(calls);
	calls->file.broken = !g_str_has_suffix(line, " ...>") && !strstr(line, " = ");
	if (!calls->file.broken && task->call)
		go_on(calls, task, task->call, line);
}

/* The program's output may not have ended its line. Returns where strace's begins, or NULL. */
static char *find_pid(char *line)
{
	char *at = strstr(line, "[pid ");

	return at && g_ascii_isdigit(at[strlen("[pid ") + strspn(at + strlen("[pid "), " ")])
		       ? at
		       : NULL;
}

static bool looks_like_a_call(const char *line)
{
	struct strace_call unused;

	return !g_str_has_suffix(line, " |") && split_leniently("", line, &unused);
}

bool strace_calls_offer(struct strace_calls *calls, char *line, size_t number)
{
	bool own = calls->file.own;

	calls->file.line = number;
	if (!own && !calls->file.broken && (calls->writers || is_aside(line)))
		line = find_pid(line) ?: line;
	if (is_aside(line) && (own || (!calls->file.broken && !looks_like_a_call(line)))) {
		if (line[1] == '>')
			follower_add_frame(calls->follower, line + strlen(" > "));
		return calls->file.any;
	}
	follower_end_stack(calls->follower);
	if (!own && cut_notice(calls, line) && !*line)
		return true;
	if (calls->file.broken && !own) {
		read_rest_of_broken(calls, line);
		return false;
	}
	if (calls->file.broken)
		note_damage(calls);
	calls->file.broken = false;
	if (read_record(calls, line))
		return true;

	char *rest = own ? NULL : find_pid(line);
	if (rest && rest > line && read_record(calls, rest))
		return true;
	if (own || (calls->file.any && looks_like_a_call(line)))
		note_damage(calls);
	return false;
}

struct strace_calls *strace_calls_new(const struct sink *sink, struct trace *trace)
{
	struct strace_calls *calls = g_new0(struct strace_calls, 1);

	calls->trace = trace;
	calls->tasks = tasks_new(abandon, calls);
	calls->follower = follower_new(sink, trace, calls->tasks);
	return calls;
}

void strace_calls_free(struct strace_calls *calls)
{
	if (!calls)
		return;
	tasks_free(calls->tasks);
	follower_free(calls->follower);
	g_free(calls);
}

void strace_calls_begin_file(struct strace_calls *calls, const char *path, int pid)
{
	memset(&calls->file, 0, sizeof(calls->file));
	calls->file.path = path;
	calls->file.pids = pid;
	tasks_begin_file(calls->tasks, pid);
}

bool strace_calls_any(const struct strace_calls *calls)
{
	return calls->file.any;
}

bool strace_calls_lone_attach(const struct strace_calls *calls)
{
	return calls->file.attached == 1 && calls->file.detached;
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
	calls->clues.no_pids |= calls->file.any && !calls->file.pids && calls->file.attached <= 1;
	calls->clues.lone_attach |= calls->file.attached == 1;
	if (!let_go && (running || calls->file.broken))
		trace_add_gap(
			calls->trace, SIGHT_ALL,
			"%s is cut short: it ends while %u of its processes and threads still "
			"run. Let strace finish, and leave out -qq",
			calls->file.path, MAX(running, 1));
}

void strace_calls_finish(struct strace_calls *calls)
{
	follower_finish(calls->follower);
	calls->clues.missing_children = tasks_missing(calls->tasks);
	strace_clues_judge_logs(&calls->clues, calls->trace);
}
