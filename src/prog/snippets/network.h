#include <fcntl.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

static void set_sysctl(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY);

	syscall(SYS_write, fd, value, strlen(value));
	close(fd);
}

/* As on the machine where the bug was found. The bug may need none of it. */
static void set_up_network(void)
{
	int fd = socket(AF_INET, SOCK_DGRAM, 0);

	ioctl(fd, SIOCSIFFLAGS, &(struct ifreq){ .ifr_name = "lo", .ifr_flags = IFF_UP });
	close(fd);
	set_sysctl("/proc/sys/net/ipv4/tcp_max_tw_buckets", "0");
	set_sysctl("/proc/sys/net/ipv4/tcp_orphan_retries", "1");
	set_sysctl("/proc/sys/net/mptcp/close_timeout", "0");
	set_sysctl("/proc/sys/net/ipv4/tcp_no_metrics_save", "1");
	set_sysctl("/proc/sys/net/ipv4/tcp_fastopen", "0x607");
	set_sysctl("/proc/sys/net/ipv4/ping_group_range", "0 65535");
}
