#include "trace/ptrace/tracee.h"

#include "trace/proc.h"

#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/user.h>

/* The kernel's own codes, from ERESTARTSYS on. */
#define FIRST_RESTART_ERROR 512
#define LAST_RESTART_ERROR 516

int64_t tracee_interrupted_call(int tid)
{
	struct user_regs_struct registers;

	if (ptrace(PTRACE_GETREGS, tid, 0, &registers))
		return -1;

	int error = -(int)registers.rax;
	return error == EINTR || (error >= FIRST_RESTART_ERROR && error <= LAST_RESTART_ERROR)
		       ? (int64_t)registers.orig_rax
		       : -1;
}

bool tracee_refuse(int tid, int error)
{
	return !ptrace(PTRACE_POKEUSER, tid, offsetof(struct user_regs_struct, orig_rax), -1L) &&
	       tracee_set_result(tid, -error);
}

bool tracee_set_result(int tid, int64_t result)
{
	return !ptrace(PTRACE_POKEUSER, tid, offsetof(struct user_regs_struct, rax), result);
}

bool tracee_is_trapped(int tid)
{
	return proc_number(tid, "SigPnd", 16) & 1ULL << (SIGSYS - 1);
}
