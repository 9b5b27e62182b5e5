#include "guest/pseudo/process/sleeping_child.h"
#include "guest/pseudo/pseudo.h"

#include <sched.h>

/*
 * Takes (flags, stack, stack size, parent's tid, child's tid, tls). The child gets a copy of the
 * memory, and so of our stack: with shared memory it could damage the worker.
 */
long syz_clone(const long *args)
{
	return sleep_if_child(
		syscall(SYS_clone, args[0] & ~(long)CLONE_VM, 0L, args[3], args[4], args[5]));
}
