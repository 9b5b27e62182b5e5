#include <errno.h>

/* With r12 at 0 or more, the child of a call sleeps for so many ms, and ends. It needs no stack. */
#define ENTRY_END_CHILD                                                                            \
	"testq %%r12, %%r12; js 1f; testl %%eax, %%eax; jnz 1f;"                                   \
	"movl $7, %%eax; xorl %%edi, %%edi; xorl %%esi, %%esi; movl %%r12d, %%edx; syscall;"       \
	"movl $60, %%eax; xorl %%edi, %%edi; syscall; 1:"
#define ENTRY_NO_CHILD (-1)

/* The kernel's two entries. The agent and repro.c both hold this text. Each returns -errno. */
__attribute__((unused)) static inline long enter_64(long child_ms, long number, const long *args)
{
	register long r10 __asm__("r10") = args[3], r8 __asm__("r8") = args[4];
	register long r9 __asm__("r9") = args[5], r12 __asm__("r12") = child_ms;

	/* A signal handler tells by rcx whether the call has begun. */
	__asm__ volatile("xorl %%ecx, %%ecx; syscall;" ENTRY_END_CHILD
			 : "+a"(number)
			 : "D"(args[0]), "S"(args[1]), "d"(args[2]), "r"(r10), "r"(r8), "r"(r9),
			   "r"(r12)
			 : "rcx", "r11", "cc", "memory");
	return number;
}

__attribute__((unused)) static inline long enter_32(long child_ms, long number, const long *args)
{
	register long r13 __asm__("r13") = args[5], r12 __asm__("r12") = child_ms;

	__asm__ volatile("xchgq %%r13, %%rbp; int $0x80; xchgq %%r13, %%rbp;" ENTRY_END_CHILD
			 : "+a"(number)
			 : "b"(args[0]), "c"(args[1]), "d"(args[2]), "S"(args[3]), "D"(args[4]),
			   "r"(r13), "r"(r12)
			 : "r8", "r9", "r10", "r11", "cc", "memory");
	return (unsigned)number >= -4095u ? (long)(int)number : (long)(unsigned)number;
}

/* These answer as syscall() does. */
static inline long entry_answer(long result)
{
	if (result >= 0 || result < -4095)
		return result;
	errno = -result;
	return -1;
}

#define syscall32(number, ...) forking32(ENTRY_NO_CHILD, number, __VA_ARGS__)
#define forking32(ms, number, ...) entry_answer(enter_32(ms, number, (long[6]){ __VA_ARGS__ }))
#define forking64(ms, number, ...) entry_answer(enter_64(ms, number, (long[6]){ __VA_ARGS__ }))
