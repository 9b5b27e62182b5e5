/* The named sets and the suggestions, against the default kernel's own BTF. It boots nothing. */
#include "asking.h"
#include "kernel/fetch.h"

/* Without udp_disconnect, as if that had been inlined. */
#define FUNCTIONS                                                                                  \
	"tcp_v4_connect tcp_v6_connect tcp_sendmsg_locked tcp_recvmsg tcp_setsockopt "             \
	"tcp_getsockopt tcp_ioctl tcp_shutdown inet_accept udp_sendmsg udpv6_sendmsg udp_recvmsg " \
	"udpv6_recvmsg udp_lib_setsockopt unix_stream_connect unix_dgram_connect unix_listen "     \
	"unix_accept unix_stream_sendmsg unix_dgram_sendmsg unix_stream_recvmsg "                  \
	"unix_dgram_recvmsg unix_shutdown"

static struct resolver *resolver;

/* A row that ends with a semicolon has no note. */
static const struct asking options[] = {
	{ "state", "tcp_sendmsg_locked:sk->sk_state", "- tcp_sendmsg_locked 0+18/1;" },
	{ "after-sockptr", "tcp_setsockopt:optlen", "- tcp_setsockopt 5/4;" },
	{ "tcp", "tcp", "- tcp_v4_connect 0+18/1 0+*;- inet_accept 0+24+18/1 *;" },
	{ "unix", "unix", "- unix_stream_connect *;- unix_shutdown *;" },
	{ "udp", "udp",
	  "*;- udp_lib_setsockopt */1;a watch of the set udp is left out: udp_disconnect*" },
	{ "module", "tun_get_user:tun->flags", "tun tun_get_user 0+*/4;" },
	{ "not-loaded", "sctp_sendmsg:sk", "!*not loaded; add --module sctp" },
};

static const struct asking suggestions[] = {
	{ "state", "tcp_setsockopt", "tcp_setsockopt:sk->sk_state,*sk->sk_shutdown,*" },
	{ "repair", "tcp_setsockopt", "*,((struct tcp_sock *)sk)->repair,*" },
	{ "queue", "tcp_setsockopt", "*,((struct tcp_sock *)sk)->repair_queue,*" },
	{ "hop", "inet_accept", "inet_accept:sock->state,*,sock->sk->sk_state,*" },
};

static void test_option(const void *data)
{
	asking_check_option(resolver, data);
}

static void test_suggestion(const void *data)
{
	asking_check_suggestion(resolver, data, NULL);
}

int main(int argc, char **argv)
{
	g_autoptr(GError) err = NULL;
	g_autofree char *path = fetch_cached(&fetch_cloud);

	g_test_init(&argc, &argv, NULL);
	if (!path)
		path = fetch_download(&fetch_cloud, &err);
	g_assert_no_error(err);
	g_autoptr(Kernel) kernel = kernel_open(path, &err);
	g_assert_no_error(err);
	g_autoptr(GPtrArray) modules =
		module_resolve(kernel, (const char *[]){ "tun", NULL }, &err);
	g_assert_no_error(err);
	g_autoptr(Textmap) map = asking_map(FUNCTIONS, modules);
	resolver = resolver_new(kernel, modules, map, &err);
	g_assert_no_error(err);

	asking_add_tests("option", options, G_N_ELEMENTS(options), test_option);
	asking_add_tests("suggestion", suggestions, G_N_ELEMENTS(suggestions), test_suggestion);
	int status = g_test_run();
	resolver_free(resolver);
	return status;
}
