#include "guest/pseudo/pseudo.h"

#include <sys/ioctl.h>

/* Takes a descriptor. It thaws at once, since no signal ends a write to a frozen file system. */
long freeze_disk(const long *args)
{
	return ioctl(args[0], _IOWR('X', 119, int) /* FIFREEZE */, 0)
		       ?: ioctl(args[0], _IOWR('X', 120, int) /* FITHAW */, 0);
}
