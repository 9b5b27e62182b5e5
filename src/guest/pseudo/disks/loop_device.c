#include "guest/pseudo/disks/loop_device.h"

#include "guest/pseudo/at_end.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/loop.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* Programs do as they like with the devices of low numbers. */
#define LOOP_FIRST_NUMBER 1000
#define LOOP_NUMBERS 256

static struct rlimit loop_old_limit;

static void loop_restore_limit(void)
{
	setrlimit(RLIMIT_FSIZE, &loop_old_limit);
}

void loop_allow_large_files(void)
{
	struct rlimit old;

	if (prlimit(0, RLIMIT_FSIZE, &(struct rlimit){ RLIM_INFINITY, RLIM_INFINITY }, &old) ||
	    old.rlim_cur == RLIM_INFINITY)
		return;
	loop_old_limit = old;
	pseudo_at_end(loop_restore_limit);
}

static int loop_open(const char *path, int number)
{
	int device = open(path, O_RDWR);

	if (device >= 0 || errno != ENOENT)
		return device;
	int control = open("/dev/loop-control", O_RDWR);
	if (control < 0)
		return -1;
	ioctl(control, LOOP_CTL_ADD, number);
	close(control);
	return open(path, O_RDWR);
}

int loop_attach(int file, unsigned flags)
{
	struct loop_config config = { .fd = file, .info.lo_flags = LO_FLAGS_AUTOCLEAR | flags };

	for (int number = LOOP_FIRST_NUMBER; number < LOOP_FIRST_NUMBER + LOOP_NUMBERS; number++) {
		char path[32];

		snprintf(path, sizeof(path), "/dev/loop%d", number);
		int device = loop_open(path, number);
		if (device < 0 && errno != ENXIO) /* which it gives while it lets go */
			return -1;
		if (device < 0)
			continue;
		/* Some kernels mount no device that is open for writing. */
		int reader = ioctl(device, LOOP_CONFIGURE, &config) ? -1 : open(path, O_RDONLY);
		close(device);
		if (reader >= 0 || errno != EBUSY)
			return reader;
	}
	return -1;
}
