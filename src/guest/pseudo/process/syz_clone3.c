#include "guest/pseudo/process/sleeping_child.h"
#include "guest/pseudo/pseudo.h"

#include <sched.h>

/* Takes (struct clone_args, size). As for syz_clone, the child has its own memory and our stack. */
long syz_clone3(const long *args)
{
	struct {
		uint64_t flags, pidfd, child_tid, parent_tid, exit_signal, stack, stack_size;
		uint64_t rest[25];
	} request = { 0 };
	const size_t size = args[1];

	if (size > sizeof(request)) {
		errno = E2BIG;
		return -1;
	}
	if (pseudo_read(&request, args[0], size))
		return -1;
	request.flags &= ~(uint64_t)CLONE_VM;
	request.stack = request.stack_size = 0;
	return sleep_if_child(syscall(435 /* clone3, since Linux 5.3 */, &request, size));
}
