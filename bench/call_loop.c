/* call_loop COUNT: makes so many of the cheapest call, and says on stderr how long each took. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static double nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e9 + now.tv_nsec;
}

int main(int argc, char **argv)
{
	long count = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
	double started = nanoseconds();

	for (long i = 0; i < count; i++)
		syscall(SYS_getppid);
	fprintf(stderr, "%.1f ns\n", (nanoseconds() - started) / count);
	return 0;
}
