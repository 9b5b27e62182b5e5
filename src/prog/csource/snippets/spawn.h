#include <sys/wait.h>

static void in_child(void (*run)(void))
{
	if (fork() == 0) {
		run();
		_exit(0);
	}
}

static void wait_for_children(void)
{
	while (wait(NULL) > 0 || errno == EINTR)
		continue;
}
