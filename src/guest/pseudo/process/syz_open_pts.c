#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>

/* Takes (master, flags), and opens the other end of that pseudo-terminal by its name. */
long syz_open_pts(const long *args)
{
	unsigned number;
	char path[32];

	if (ioctl(args[0], TIOCGPTN, &number))
		return -1;
	snprintf(path, sizeof(path), "/dev/pts/%u", number);
	return open(path, args[1] & ~O_CREAT, 0);
}
