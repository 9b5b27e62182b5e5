#include <linux/sock.h>

/* The state of the only socket. */
volatile int state;

static inline __attribute__((always_inline)) int tcp_room(int size)
{
	return state - size;
}

noinline int tcp_send(int size)
{
	if (size > 100)
		state = 1;
	state += 2;
	return tcp_room(size);
}

noinline int tcp_close(void)
{
	state = 7;
	state = 8;
	return sock_flag(4);
}

/* Named as a compiler names what it splits off. */
noinline int rest_of_close(void) __asm__("tcp_close.part.0");
noinline int rest_of_close(void)
{
	return state * 9;
}

__attribute__((section(".init.text"))) int tcp_init(void)
{
	state = 3;
	return 0;
}
