#include "trace/strace/clues.h"

#define FILTERED "the log holds only some calls; record it without -e trace, -z and -Z"

static const char *const ends[] = { "exit", "exit_group", NULL };
static const char *const execs[] = { "execve", "execveat", NULL };
/* Every program that has a libc makes one of these as it starts. */
static const char *const starts[] = { "brk", "mmap", "mmap2", "arch_prctl", NULL };
/* strace's %process. */
static const char *const process_calls[] = { "execve", "execveat", "clone",      "clone3", "fork",
					     "vfork",  "exit",     "exit_group", "wait4",  "waitid",
					     "kill",   "tgkill",   NULL };

static uint64_t successes(const struct trace *trace, const char *const *calls)
{
	uint64_t sum = 0;

	for (; *calls; calls++) {
		const struct count *count = counts_find(trace->counts, *calls);

		sum += count ? count->made - MIN(count->failed, count->made) : 0;
	}
	return sum;
}

static bool has_only(const struct trace *trace, const char *const *calls)
{
	unsigned kinds = 0;

	for (; *calls; calls++)
		kinds += counts_find(trace->counts, *calls) != NULL;
	return kinds == counts_size(trace->counts);
}

void strace_clues_judge(const struct strace_clues *clues, struct trace *trace)
{
	if (clues->missing_children > 0 ||
	    (trace->launched && clues->child_signal && !clues->child_lines))
		trace_add_gap(
			trace, SIGHT_EVENTS,
			"a child was started that has no lines; record with strace -f, or give "
			"every file of -ff");
	if ((clues->exit && !successes(trace, ends)) ||
	    (trace->launched && has_only(trace, process_calls)))
		trace_add_gap(trace,
			      SIGHT_KINDS | SIGHT_CHANGES |
				      (successes(trace, execs) ? 0 : SIGHT_EXECS),
			      FILTERED);
	else if (trace->launched && !successes(trace, starts))
		trace_add_gap(trace, SIGHT_CHANGES, FILTERED);
	if (!trace->launched && !clues->let_go)
		trace_add_gap(trace, SIGHT_EXECS | SIGHT_CHANGES,
			      "the log does not begin with the command's execve, so its start is "
			      "missing");
}
