#include <errno.h>
#include <string.h>
#include <ucontext.h>

/* For a signal's handler. The kernel starts some calls again after any signal: make those fail. */
static inline void cancel_restart(ucontext_t *context)
{
	greg_t *registers = context->uc_mcontext.gregs;
	const char *code = (const char *)registers[REG_RIP];

	/* A syscall instruction that has run leaves its own end in rcx; int 0x80 leaves no sign. */
	if ((registers[REG_RCX] == registers[REG_RIP] + 2 && !memcmp(code, "\x0f\x05", 2)) ||
	    !memcmp(code, "\xcd\x80", 2)) {
		registers[REG_RIP] += 2;
		registers[REG_RAX] = -EINTR;
	}
}
