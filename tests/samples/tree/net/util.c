#include <linux/sock.h>

static noinline int helper(void)
{
	return state + 1;
}

noinline int net_check(int size)
{
	return helper() + tcp_send(size) + sock_flag(1);
}
