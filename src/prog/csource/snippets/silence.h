#include <fcntl.h>

/* The calls expect /dev/null on descriptors 0 to 2. */
static void silence(void)
{
	int null = open("/dev/null", O_RDWR);

	for (int fd = 0; fd < 3; fd++)
		dup2(null, fd);
	if (null >= 3)
		close(null);
}
