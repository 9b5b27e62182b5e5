#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

static void unblock_signals(void)
{
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &(uint64_t){ 0 }, NULL, sizeof(uint64_t));
}

/* Undoes what a program did to signals. The agent and repro.c both hold this text. */
static void reset_signals(void)
{
	for (long timer = ITIMER_REAL; timer <= ITIMER_PROF; timer++)
		syscall(SYS_setitimer, timer, &(struct itimerval){ .it_value.tv_sec = 0 }, NULL);
	sigaltstack(&(stack_t){ .ss_flags = SS_DISABLE }, NULL);
	unblock_signals();
}
