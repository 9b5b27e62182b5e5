#include "guest/pseudo/io_uring/uring.h"
#include "guest/pseudo/pseudo.h"

/*
 * Takes (entries, params, p, r, s). Sets up a ring and maps it, and writes the addresses of the
 * params, the rings and the requests to p, r and s. The older form has no p.
 */
long syz_io_uring_setup(const long *args)
{
	const long *outputs = args[4] ? args + 3 : args + 2;
	struct uring_params params;

	/* The kernel fills in a copy, which no other call can change while we rely on it. */
	if (pseudo_read(&params, args[1], sizeof(params)))
		return -1;

	int fd = syscall(425 /* io_uring_setup, since Linux 5.1 */, args[0], &params);
	if (fd < 0)
		return -1;

	const struct uring *uring = uring_map(fd, &params);
	if (uring && !pseudo_write(args[1], &params, sizeof(params)) &&
	    (!args[4] || !pseudo_write(args[2], &args[1], sizeof(long))) &&
	    !pseudo_write(outputs[0], &uring->rings, sizeof(long)) &&
	    !pseudo_write(outputs[1], &uring->sqes, sizeof(long)))
		return fd;

	int error = errno;
	close(fd);
	errno = error;
	return -1;
}
