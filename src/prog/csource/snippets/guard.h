#include <setjmp.h>
#include <signal.h>

static sigjmp_buf after_fault;
static volatile sig_atomic_t guarding;

/* The calls may unmap or protect their own arguments. Such an access is then skipped. */
#define GUARDED(...)                                                                               \
	do {                                                                                       \
		guarding = 1;                                                                      \
		if (!sigsetjmp(after_fault, 0))                                                    \
			__VA_ARGS__;                                                               \
		guarding = 0;                                                                      \
	} while (0)

static void on_fault(int number, siginfo_t *info, void *context)
{
	(void)number, (void)context;
	if (info->si_code <= 0)
		return;
	if (!guarding)
		_exit(0);
	siglongjmp(after_fault, 1);
}

static void survive_faults(void)
{
	struct sigaction action = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER };

	sigaction(SIGSEGV, &action, NULL);
	sigaction(SIGBUS, &action, NULL);
}
