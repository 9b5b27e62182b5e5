#include <linux/sock.h>

static noinline int helper(void)
{
	return state + 2;
}

#define CALLER(name, callee) \
	noinline int name(int size) { return callee(size) + helper(); }

CALLER(second, net_check)
CALLER(third, second)
CALLER(fourth, third)
CALLER(fifth, fourth)

void pass_on(int (**hook)(int))
{
	*hook = second;
}
