#include <sched.h>
#include <time.h>
#include <ucontext.h>

static long watched_thread;
static clockid_t watched_clock;

/* The kernel starts some calls again after any signal. Make those fail too. */
static void on_interrupt(int number, siginfo_t *info, void *context)
{
	greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

	(void)number, (void)info;
	if ((registers[REG_RCX] == registers[REG_RIP] + 2 &&
	     !memcmp((void *)registers[REG_RIP], "\x0f\x05", 2)) ||
	    !memcmp((void *)registers[REG_RIP], "\xcd\x80", 2)) {
		registers[REG_RIP] += 2;
		registers[REG_RAX] = -EINTR;
	}
}

static void interrupt_async(void)
{
	for (int i = 0; i < 3; i++)
		syscall(SYS_tkill, async_threads[i], INTERRUPT);
}

/* A thread that has used no CPU time since the last look is blocked. */
static void *watch(void *data)
{
	struct timespec before = { 0 }, now;

	syscall(SYS_sched_setscheduler, 0L, SCHED_IDLE, &(struct sched_param){ 0 });
	for (int tries = 0;; before = now) {
		usleep(PATIENCE_US);
		clock_gettime(watched_clock, &now);
		tries = now.tv_sec == before.tv_sec && now.tv_nsec == before.tv_nsec ? tries + 1
										     : 0;
		if (tries)
			syscall(SYS_tkill, watched_thread, INTERRUPT);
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
	watched_thread = syscall(SYS_gettid);
	pthread_getcpuclockid(pthread_self(), &watched_clock);
	start_thread(watch, NULL);
}
