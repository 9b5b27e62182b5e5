#pragma once
#include <errno.h>
#include <linux/futex.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * A pseudo-call does what no single system call can. It takes nine arguments as a program gives
 * them, bad pointers too, and answers as syscall() does. The agent and repro.c both hold this text.
 */
typedef long pseudo_function(const long *args);

#define pseudo_call(function, ...) function((long[9]){ __VA_ARGS__ })

/* For after a long set-up, which would fill KCOV's buffer. Only the agent has it. */
__attribute__((weak)) void pseudo_drop_coverage(void);

/* Asks the kernel whether each page can be read, or written. If one cannot, errno is EFAULT. */
__attribute__((unused)) static inline bool pseudo_can_reach(long address, size_t size, bool writes)
{
	const uintptr_t first = address & ~4095ul, end = (uintptr_t)address + size;
	bool can = !size || (first && end > (uintptr_t)address);

	for (uintptr_t page = first; can && size && page < end; page += 4096) {
		/* One adds 0 to a word. The other reads a mask before it refuses the operation. */
		long result =
			writes ? syscall(SYS_futex, &(int){ 0 }, FUTEX_WAKE_OP_PRIVATE, 0L, 0L,
					 page, FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0))
			       : syscall(SYS_rt_sigprocmask, -1L, page, NULL, 8L);

		can = result >= 0 || errno != EFAULT;
	}
	if (!can)
		errno = EFAULT;
	return can;
}

/* These three return 0, or -1 if the program's memory cannot be reached. */
__attribute__((unused)) static inline int pseudo_read(void *to, long address, size_t size)
{
	if (!pseudo_can_reach(address, size, false))
		return -1;
	if (size)
		memcpy(to, (const void *)address, size);
	return 0;
}

__attribute__((unused)) static inline int pseudo_write(long address, const void *from, size_t size)
{
	if (!pseudo_can_reach(address, size, true))
		return -1;
	if (size)
		memcpy((void *)address, from, size);
	return 0;
}

/* The string is cut to fit. */
__attribute__((unused)) static inline int pseudo_read_string(char *to, size_t room, long address)
{
	for (size_t i = 0; i < room - 1; i++) {
		const uintptr_t at = address + i;

		if ((!i || at % 4096 == 0) && !pseudo_can_reach(at, 1, false))
			return -1;
		if (!(to[i] = *(const char *)at))
			return 0;
	}
	to[room - 1] = '\0';
	return 0;
}
