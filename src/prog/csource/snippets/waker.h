#include <sched.h>
#include <time.h>

static long calling_thread;
static clockid_t calling_clock;
static volatile int timeout_ms; /* for which the call at hand may block */

static void on_interrupt(int number, siginfo_t *info, void *context)
{
	(void)number, (void)info;
	cancel_restart(context);
}

static void interrupt_async(void)
{
	for (int i = 0; i < 3; i++)
		syscall(SYS_tkill, async_threads[i], INTERRUPT);
}

/* A thread that has used no CPU time since the last look is blocked. */
static void *run_waker(void *data)
{
	struct timespec before = { 0 }, now;

	syscall(SYS_sched_setscheduler, 0L, SCHED_IDLE, &(struct sched_param){ 0 });
	for (int tries = 0;; before = now) {
		usleep(PATIENCE_US);
		clock_gettime(calling_clock, &now);
		tries = now.tv_sec == before.tv_sec && now.tv_nsec == before.tv_nsec ? tries + 1
										     : 0;
		if ((long)tries * PATIENCE_US < timeout_ms * 1000L)
			continue;
		if (tries)
			syscall(SYS_tkill, calling_thread, INTERRUPT);
		if (tries > 1) /* it may want a lock that an async call holds */
			interrupt_async();
	}
	return data;
}

/* From now on, a call of this thread that blocks is cut short by a signal. */
static void start_waker(void)
{
	struct sigaction action = { .sa_sigaction = on_interrupt, .sa_flags = SA_SIGINFO };

	sigaction(INTERRUPT, &action, NULL);
	calling_thread = syscall(SYS_gettid);
	pthread_getcpuclockid(pthread_self(), &calling_clock);
	start_thread(run_waker, NULL);
}
