#include "trace/ptrace/tracee.h"

#include "arch/arch.h"
#include "trace/process/proc.h"

#include <errno.h>
#include <signal.h>

/* The kernel's own codes, from ERESTARTSYS on. */
#define FIRST_RESTART_ERROR 512
#define LAST_RESTART_ERROR 516

int64_t tracee_interrupted_call(int tid)
{
	struct registers registers;

	if (!arch_get_registers(tid, &registers))
		return -1;

	int error = -(int)registers_result(&registers);
	return error == EINTR || (error >= FIRST_RESTART_ERROR && error <= LAST_RESTART_ERROR)
		       ? registers_call_number(&registers)
		       : -1;
}

bool tracee_refuse(int tid, int error)
{
	return arch_skip_call(tid) && arch_set_result(tid, -error);
}

bool tracee_is_trapped(int tid)
{
	return proc_number(tid, "SigPnd", 16) & 1ULL << (SIGSYS - 1);
}
