#include "guest/runtime/loopback.h"
#include "guest/runtime/setting.h"

/* The agent and repro.c both hold this text. A bug may need none of it. */
static void set_up_network(void)
{
	raise_loopback();
	/* A port in TIME_WAIT would fail the next program's bind. */
	write_setting("/proc/sys/net/ipv4/tcp_max_tw_buckets", "0");
	/* So would a closed socket whose peer does not answer, for a minute or more. */
	write_setting("/proc/sys/net/ipv4/tcp_orphan_retries", "1");
	write_setting("/proc/sys/net/mptcp/close_timeout", "0");
	write_setting("/proc/sys/net/ipv4/tcp_no_metrics_save", "1");
	/* Fast open for clients and servers, with or without a cookie. */
	write_setting("/proc/sys/net/ipv4/tcp_fastopen", "0x607");
	write_setting("/proc/sys/net/ipv4/ping_group_range", "0 65535");
}
