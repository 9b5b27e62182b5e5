#include <linux/sock.h>

__attribute__((section(".modinfo"))) const char pen_info[] = "name=pen\0vermagic=6.12";

static noinline int pen_fill(int ink)
{
	state = ink;
	return tcp_send(ink) + 1;
}

__attribute__((section(".text.unlikely"))) int pen_ioctl(int ink)
{
	return pen_fill(ink) + 1;
}

__attribute__((section(".exit.text"))) void pen_exit(void)
{
	state = 0;
}

/* Named as gcc names a constructor for KASAN. */
void _sub_I_65535_1(void)
{
	state = 1;
}

void pass_fill_on(int (**hook)(int))
{
	*hook = pen_fill;
}
