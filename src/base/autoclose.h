/* A descriptor that is closed at the end of its scope. Needs only libc. */
#pragma once
#include <unistd.h>

static inline void close_fd(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

#define autoclose __attribute__((cleanup(close_fd)))
