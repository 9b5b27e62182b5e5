#include "trace/ptrace/seize.h"

#include "base/failure.h"
#include "trace/process/proc.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <unistd.h>

static bool seize_thread(const struct tracing *tracing, int tid, GError **err)
{
	long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
		       PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |
		       (tracing->trace->launched ? PTRACE_O_EXITKILL : 0) |
		       (tracing->filter ? PTRACE_O_TRACESECCOMP : 0);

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
static bool seize_process(const struct tracing *tracing, int pid, unsigned *new, GError **err)
{
	g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
	g_autoptr(GArray) tids = proc_ids(folder);

	for (unsigned i = 0; i < tids->len; i++) {
		int tid = g_array_index(tids, int, i);

		if ((int)proc_number(tid, "TracerPid", 10) == gettid() || !proc_is_alive(tid))
			continue;
		if (!seize_thread(tracing, tid, err))
			return false;
		++*new;
	}
	return true;
}

bool seize_all(const struct tracing *tracing, GError **err)
{
	if (tracing->trace->launched)
		return seize_thread(tracing, tracing->root, err);
	/* Those that we do not hold yet can make more, so go round until none is new. */
	for (unsigned new = 1; new;) {
		g_autoptr(GArray) family = proc_family(tracing->root);

		new = 0;
		for (unsigned i = 0; i < family->len; i++)
			if (!seize_process(tracing, g_array_index(family, int, i), &new, err))
				return false;
	}
	return true;
}
