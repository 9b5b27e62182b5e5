#include <errno.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * A pseudo-call does what no single system call can. It takes six arguments as a program gives
 * them, bad pointers too, and answers as syscall() does. The agent and repro.c both hold this text.
 */
typedef long pseudo_function(const long *args);

#define pseudo_call(function, ...) function((long[6]){ __VA_ARGS__ })

/* Copies the string at @address, and cuts it to fit. Returns 0, or -1 if it cannot be read. */
__attribute__((unused)) static inline int pseudo_read_string(char *to, size_t room, long address)
{
	for (size_t i = 0; i < room - 1; i++) {
		const uintptr_t at = address + i, page = at & ~4095ul;

		/* The kernel reads the new mask before it refuses the operation. */
		if ((!i || at == page) &&
		    (!page ||
		     (syscall(SYS_rt_sigprocmask, -1L, page, NULL, 8L) && errno == EFAULT))) {
			errno = EFAULT;
			return -1;
		}
		if (!(to[i] = *(const char *)at))
			return 0;
	}
	to[room - 1] = '\0';
	return 0;
}
