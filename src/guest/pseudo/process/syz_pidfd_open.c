#include "guest/pseudo/pseudo.h"

/* Takes (pid, flags). Process 1 is refused, since pidfd_getfd would hand out its descriptors. */
long syz_pidfd_open(const long *args)
{
	if ((int)args[0] == 1) {
		errno = EPERM;
		return -1;
	}
	return syscall(434 /* pidfd_open, since Linux 5.3 */, args[0], args[1]);
}
