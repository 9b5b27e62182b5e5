#pragma once
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Takes what clone returned. A child lives long enough for later calls to act on it. */
static inline long sleep_if_child(long pid)
{
	if (pid)
		return pid;
	/* It may have been given any thread pointer, which most of the C library needs. */
	syscall(SYS_nanosleep, &(struct timespec){ .tv_nsec = 20000000 }, NULL);
	for (;;)
		syscall(SYS_exit, 0L);
}
