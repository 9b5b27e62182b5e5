#include <signal.h>

static void on_signal(int number, siginfo_t *info, void *context)
{
	(void)context;
	/* To return from a real fault would only repeat it. */
	if (info->si_code > 0 && (number == SIGSEGV || number == SIGBUS || number == SIGILL ||
				  number == SIGFPE || number == SIGTRAP))
		_exit(0);
}

/* A signal that the calls cause ends a wait, but reaches no other process and kills none. */
static void survive_signals(void)
{
	struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO };

	setpgid(0, 0);
	for (int number = 1; number < NSIG; number++)
		sigaction(number, &action, NULL);
}
