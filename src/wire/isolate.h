#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <unistd.h>

/*
 * A program that configures the network or mounts something gets a namespace of its own, which
 * takes the changes away with it. The agent and repro.c both hold this text. Each returns 0 or -1.
 */
__attribute__((unused)) static int isolate_network(void)
{
	if (unshare(CLONE_NEWNET))
		return -1;

	int fd = socket(AF_INET, SOCK_DGRAM, 0);
	ioctl(fd, SIOCSIFFLAGS, &(struct ifreq){ .ifr_name = "lo", .ifr_flags = IFF_UP });
	close(fd);
	return 0;
}

__attribute__((unused)) static int isolate_mounts(void)
{
	return unshare(CLONE_NEWNS) ? -1 : mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL);
}
