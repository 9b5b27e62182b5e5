#include <fcntl.h>
#include <net/if.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static void set_sysctl(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY);

	syscall(SYS_write, fd, value, strlen(value));
	close(fd);
}

/* The agent and repro.c both hold this text. A bug may need none of it. */
static void set_up_network(void)
{
	int fd = socket(AF_INET, SOCK_DGRAM, 0);

	ioctl(fd, SIOCSIFFLAGS, &(struct ifreq){ .ifr_name = "lo", .ifr_flags = IFF_UP });
	close(fd);
	/* A port in TIME_WAIT would fail the next program's bind. */
	set_sysctl("/proc/sys/net/ipv4/tcp_max_tw_buckets", "0");
	/* So would a closed socket whose peer does not answer, for a minute or more. */
	set_sysctl("/proc/sys/net/ipv4/tcp_orphan_retries", "1");
	set_sysctl("/proc/sys/net/mptcp/close_timeout", "0");
	set_sysctl("/proc/sys/net/ipv4/tcp_no_metrics_save", "1");
	/* Fast open for clients and servers, with or without a cookie. */
	set_sysctl("/proc/sys/net/ipv4/tcp_fastopen", "0x607");
	set_sysctl("/proc/sys/net/ipv4/ping_group_range", "0 65535");
}
