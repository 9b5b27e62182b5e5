#include "trace/ptrace/interference.h"

#include "arch/arch.h"
#include "trace/process/proc.h"
#include "trace/reader/peek.h"

#include <linux/sched.h>
#include <string.h>
#include <unistd.h>

#define UNTRACED_CHILD                                                                             \
	"started a task that ptrace may not follow, as ASan's leak check does, and so runs "       \
	"differently under ptrace; set ASAN_OPTIONS=detect_leaks=0 or"

static const struct interference {
	const char *call;
	unsigned argument; /* from 0 */
	bool in_memory;
	uint64_t flag; /* 0 for any use of the call */
	const char *cause;
} interferences[] = {
	{ "clone", 0, false, CLONE_UNTRACED, UNTRACED_CHILD },
	{ "clone3", 0, true, CLONE_UNTRACED, UNTRACED_CHILD },
	{ "ptrace", 0, false, 0, "uses ptrace itself, and so runs differently under it;" },
};

static const struct interference *find(const char *call)
{
	for (size_t i = 0; call && i < G_N_ELEMENTS(interferences); i++)
		if (!strcmp(interferences[i].call, call))
			return &interferences[i];
	return NULL;
}

bool interference_concerns(const char *call)
{
	return find(call);
}

static void add_gap(struct trace *trace, struct caller *caller, const char *cause)
{
	const struct process *process = caller_process(caller);

	trace_add_gap(trace, SIGHT_ALL, "process %d (%s) %s use --tracer ebpf, which needs root",
		      process->pid, process->name, cause);
}

void interference_check_call(const struct held_call *call, struct trace *trace)
{
	const struct interference *row = find(abi_name(call->slot));

	if (!row)
		return;

	uint64_t flags = call->arguments[row->argument];
	if (row->in_memory && !peek_bytes(call->caller->tid, flags, &flags, sizeof(flags)))
		return;
	if (!row->flag || flags & row->flag)
		add_gap(trace, call->caller, row->cause);
}

void interference_check_program(struct caller *caller, struct trace *trace)
{
	g_autofree char *program = g_strdup_printf("/proc/%d/exe", caller->tid);

	if (access(program, F_OK)) {
		/* The kernel hides the memory of a program whose file we may not read. */
		if (proc_is_alive(caller->tid))
			add_gap(trace, caller,
				"runs a program that this user may not read, such as a setuid one, "
				"and ptrace cannot look into it;");
	} else if (geteuid() && proc_program_is_privileged(program)) {
		add_gap(trace, caller,
			"runs a program that is setuid or has capabilities, and ptrace takes those "
			"away;");
	}
}
