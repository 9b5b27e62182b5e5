#include <signal.h>
#include <sys/time.h>

static void reset_signals(void)
{
	for (long timer = ITIMER_REAL; timer <= ITIMER_PROF; timer++)
		syscall(SYS_setitimer, timer, &(struct itimerval){ .it_value.tv_sec = 0 });
	sigaltstack(&(stack_t){ .ss_flags = SS_DISABLE }, NULL);
	syscall(SYS_rt_sigprocmask, SIG_SETMASK, &(uint64_t){ 0 }, NULL, sizeof(uint64_t));
}
