/* This tree is built into a "kernel" and a "module" for tests/focus. They are read, never run. */
#define noinline __attribute__((noinline))

extern volatile int state;

int tcp_send(int size);
int net_check(int size);

static inline __attribute__((always_inline)) int sock_flag(int bit)
{
	return state & bit;
}
