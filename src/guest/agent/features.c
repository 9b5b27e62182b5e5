#include "guest/agent/features.h"

#include "arch/guest.h"
#include "guest/agent/kmemleak.h"
#include "guest/executor/kcov.h"
#include "guest/runtime/inject.h"
#include "wire/shared.h"

#include <setjmp.h>
#include <signal.h>

static sigjmp_buf after_fault; /* a handler has no other way to its caller */

static void on_fault(int signal)
{
	siglongjmp(after_fault, signal);
}

static bool has_entry_32(void)
{
	volatile bool answered = false;

	signal(SIGSEGV, on_fault);
	if (!sigsetjmp(after_fault, true))
		answered = syscall32(ARCH_COMPAT_GETPID, 0) == 1;
	signal(SIGSEGV, SIG_DFL);
	return answered;
}

unsigned features_detect(void)
{
	return (access(KCOV_PATH, F_OK) ? 0 : WIRE_HAS_KCOV) |
	       (kcov_has_comparisons() ? WIRE_HAS_COMPARISONS : 0) |
	       (has_entry_32() ? WIRE_HAS_ENTRY_32 : 0) |
	       (kmemleak_take_over() ? WIRE_HAS_KMEMLEAK : 0) |
	       (access(INJECT_SWITCH, F_OK) ? 0 : WIRE_HAS_FAULTS) |
	       (access("/proc/self/uid_map", F_OK) ? 0 : WIRE_HAS_USER_NAMESPACES);
}
