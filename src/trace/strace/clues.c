#include "trace/strace/clues.h"

#include "arch/arch.h"

#define CALLS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static const char *const *const ends = CALLS("exit", "exit_group");
static const char *const *const execs = CALLS("execve", "execveat");
static const char *const *const opens = CALLS("open", "openat", "openat2");
static const char *const *const maps = CALLS("mmap", "mmap2");
static const char *const *const accepts = CALLS("accept", "accept4");
static const char *const *const forks = CALLS("clone", "clone3", "fork", "vfork");
/* Every program that has a libc makes one of these as it starts. */
static const char *const *const starts = CALLS("brk", "mmap", "mmap2", "arch_prctl");
/* glibc's loader makes one call of each of these. */
static const char *const *const loader_calls[] = {
	CALLS("brk"),           CALLS("open", "openat"),
	CALLS("read"),          CALLS("fstat", "fstat64", "fstatat64", "newfstatat", "statx"),
	CALLS("mmap", "mmap2"), CALLS("close"),
	CALLS("mprotect"),      CALLS("arch_prctl", "set_thread_area"),
};
/* A process that strace is attached to waits in one of these between jobs, or ends. */
static const char *const *const waits =
	CALLS("accept", "accept4", "clock_nanosleep", "clock_nanosleep_time64", "epoll_pwait",
	      "epoll_pwait2", "epoll_wait", "exit_group", "futex", "futex_time64", "io_uring_enter",
	      "mq_timedreceive", "msgrcv", "nanosleep", "_newselect", "pause", "poll", "ppoll",
	      "pselect6", "recvfrom", "recvmmsg", "recvmsg", "restart_syscall", "rt_sigsuspend",
	      "rt_sigtimedwait", "select", "semop", "semtimedop", "wait4", "waitid");
/* strace's %process and %network. */
static const char *const *const process_calls =
	CALLS("execve", "execveat", "clone", "clone3", "fork", "vfork", "exit", "exit_group",
	      "wait4", "waitid", "kill", "tgkill");
static const char *const *const network_calls =
	CALLS("accept", "accept4", "bind", "connect", "getpeername", "getsockname", "getsockopt",
	      "listen", "recvfrom", "recvmmsg", "recvmsg", "sendfile", "sendmmsg", "sendmsg",
	      "sendto", "setsockopt", "shutdown", "socket", "socketpair");

static struct count sum(const struct counts *counts, const char *const *calls)
{
	struct count total = { 0 };

	for (; *calls; calls++) {
		const struct count *count = counts_find(counts, *calls);

		total.made += count ? count->made : 0;
		total.failed += count ? MIN(count->failed, count->made) : 0;
	}
	return total;
}

static bool has(const struct counts *counts, const char *const *calls)
{
	return sum(counts, calls).made;
}

static uint64_t successes(const struct counts *counts, const char *const *calls)
{
	return sum(counts, calls).made - sum(counts, calls).failed;
}

static uint64_t failures(const struct counts *counts)
{
	g_autoptr(GPtrArray) all = counts_sorted(counts);
	uint64_t failed = 0;

	for (unsigned i = 0; i < all->len; i++)
		failed += ((const struct count *)all->pdata[i])->failed;
	return failed;
}

static bool has_only(const struct counts *counts, const char *const *calls)
{
	return sum(counts, calls).made == counts_total(counts);
}

static bool has_glibc(const struct counts *counts)
{
	return successes(counts, execs) && has(counts, CALLS("set_robust_list"));
}

/* The loader asks for /etc/ld.so.preload by access(), where a static program asks its own name. */
static bool has_loader(const struct counts *counts)
{
	return has_glibc(counts) && has(counts, maps) &&
	       (has(counts, CALLS("access")) ||
		(has(counts, opens) && !has(counts, CALLS("readlink", "readlinkat"))));
}

static bool lacks_calls_of_a_start(const struct counts *counts, const struct strace_clues *clues)
{
	bool loaded = clues->loader || has_loader(counts);

	for (size_t i = 0; loaded && i < G_N_ELEMENTS(loader_calls); i++)
		if (!has(counts, loader_calls[i]))
			return true;
	return !successes(counts, starts) || has_only(counts, process_calls) ||
	       (has(counts, maps) && !has(counts, CALLS("arch_prctl", "set_thread_area"))) ||
	       (has_glibc(counts) && !has(counts, CALLS("brk"))) ||
	       (has_loader(counts) && !has(counts, CALLS("access")));
}

static bool lacks_calls_of_a_server(const struct counts *counts)
{
	bool talks = has(counts, CALLS("read", "readv")) && has(counts, CALLS("write", "writev"));

	return (!has(counts, waits) && !talks) || has_only(counts, process_calls) ||
	       (successes(counts, opens) > 1 && !has(counts, CALLS("close", "close_range"))) ||
	       (successes(counts, accepts) > 1 && has_only(counts, network_calls));
}

/* Adds the gaps of a filter, if there is a sign of one. */
static bool judge_filter(const struct counts *counts, const struct strace_clues *clues,
			 bool launched, struct trace *trace)
{
	bool ran = successes(counts, execs), no_end = clues->exit && !successes(counts, ends);
	uint64_t failed = failures(counts), total = counts_total(counts);

	if (!total || (!no_end && !(launched ? lacks_calls_of_a_start(counts, clues)
				    : ran    ? !successes(counts, starts)
					     : lacks_calls_of_a_server(counts))))
		return false;

	/* With these, even the calls that it shows are not all there. */
	if (failed == total)
		trace_add_gap(
			trace, SIGHT_EVENTS,
			"strace shows only calls that failed; record without -Z and -e status");
	else if (!failed && ran && successes(counts, starts) &&
		 (has_loader(counts) ? !has(counts, CALLS("access")) : no_end))
		trace_add_gap(trace, SIGHT_EVENTS,
			      "strace shows no call that failed; record without -z and -e status");
	else if (!ran && has(counts, opens) && !clues->runtime_open &&
		 (clues->eldest_exit || has(counts, CALLS("close"))))
		trace_add_gap(trace, SIGHT_EVENTS,
			      "strace may show only the calls on some paths; record without -P and "
			      "-e trace");
	trace_add_gap(trace, SIGHT_KINDS | SIGHT_CHANGES | (ran ? 0 : SIGHT_EXECS),
		      "strace shows only some calls; record without -e trace, -P, -z and -Z");
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		if (!abi_name(slot) || !counts_find(counts, abi_name(slot)))
			trace->left_out[slot] =
				"strace was told to show only some calls; record "
				"without -e trace, or name only those that it shows";
	return true;
}

/* With -f, the notice would have said how many threads there are. */
static void judge_lone_attach(const struct counts *counts, struct trace *trace)
{
	/* A program may wake no one a few times as it starts. */
	if (sum(counts, CALLS("futex", "futex_time64")).made > 4 * successes(counts, execs))
		trace_add_gap(
			trace, SIGHT_EVENTS,
			"strace was attached to one thread, which works with others by futex; "
			"record with strace -f -o FILE");
}

void strace_clues_judge_logs(const struct strace_clues *clues, struct trace *trace)
{
	if (clues->missing_children > 0 || clues->strange_child ||
	    (clues->child_signal && !clues->child_lines))
		trace_add_gap(
			trace, SIGHT_EVENTS,
			"a child ran that has no lines; record with strace -f, give every file "
			"of -ff, and attach to each process that runs already");
	if (!trace->launched && !clues->let_go)
		trace_add_gap(trace, SIGHT_EXECS | SIGHT_CHANGES,
			      "the log does not begin with the command's execve, so its start is "
			      "missing, or a filter hid it");

	bool filtered = judge_filter(trace->counts, clues, trace->launched, trace);
	/* Only a whole log from the start shows by itself that there was no other thread. */
	if (clues->no_pids && clues->lone_attach)
		judge_lone_attach(trace->counts, trace);
	else if (clues->no_pids && (filtered || !trace->launched))
		trace_add_gap(trace, SIGHT_EVENTS,
			      "the log has no process ids, so other threads and children may be "
			      "missing; record with strace -f -o FILE");
}

/* A child that shares its parent's memory does little but run a program. */
static bool shows_spawned_children(const struct counts *rows)
{
	/* Since glibc has used rseq, it makes those by vfork or clone3. */
	bool by_clone = !has(rows, CALLS("rseq")) || sum(rows, CALLS("clone3")).failed;
	uint64_t spawned = successes(rows, by_clone ? forks : CALLS("clone3", "vfork"));
	/*
	 * A wrapper such as env adds a program too. But a parent that blocks signals around the
	 * call makes two calls for that, and its child a third.
	 */
	bool parent_alone = spawned <= 2 && successes(rows, CALLS("rt_sigprocmask")) == 2 * spawned;

	/* The first program is the command's own, and a few children may not find theirs. */
	return spawned == successes(rows, forks) && !parent_alone &&
	       successes(rows, execs) > spawned - spawned / 4;
}

/* A table has no process ids. But glibc, musl and Go each make a known call as a child starts. */
static bool shows_children(const struct counts *rows)
{
	uint64_t programs = successes(rows, execs), ids = successes(rows, CALLS("set_tid_address"));

	return successes(rows, CALLS("set_robust_list")) > ids || ids > programs ||
	       (successes(rows, CALLS("sigaltstack")) > 3 * programs &&
		has(rows, CALLS("gettid"))) ||
	       shows_spawned_children(rows);
}

void strace_clues_judge_table(const struct counts *rows, bool lone_attach, struct trace *trace)
{
	if (successes(rows, forks) && !shows_children(rows))
		trace_add_gap(
			trace, SIGHT_EVENTS,
			"a table counts calls that start a child or a thread, and shows no sign "
			"of their own calls; record with strace -f, and if it had that, without "
			"-c");
	if (lone_attach)
		judge_lone_attach(rows, trace);
	judge_filter(rows, &(struct strace_clues){ 0 }, successes(rows, execs), trace);
}
