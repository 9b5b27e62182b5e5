#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <stdio.h>

/* Takes (pid, file): 0 for this process, -1 for this thread, or else one of its threads. */
long syz_open_procfs(const long *args)
{
	const int pid = args[0];
	char file[128], path[sizeof(file) + 32];

	if (pseudo_read_string(file, sizeof(file), args[1]))
		return -1;
	if (pid == 0 || pid == -1)
		snprintf(path, sizeof(path), "/proc/%s/%s", pid ? "thread-self" : "self", file);
	else
		snprintf(path, sizeof(path), "/proc/self/task/%d/%s", pid, file);

	int fd = open(path, O_RDWR);
	return fd >= 0 ? fd : open(path, O_RDONLY);
}
