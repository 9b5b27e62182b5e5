/* What the worker's side threads have in common. */
#pragma once
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Cuts a blocked call short. The catalog keeps it out of every mask that a program sets. */
#define THREAD_INTERRUPT 64

/* Starts a thread that only THREAD_INTERRUPT can reach. Returns 0 or -errno. */
static inline int thread_start(void *(*run)(void *), void *data)
{
	pthread_attr_t attributes;
	pthread_t thread;
	sigset_t blocked;

	sigfillset(&blocked);
	sigdelset(&blocked, THREAD_INTERRUPT);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 64 << 10);
	pthread_attr_setguardsize(&attributes, 0);
	pthread_attr_setsigmask_np(&attributes, &blocked);
	int error = pthread_create(&thread, &attributes, run, data);
	pthread_attr_destroy(&attributes);
	return -error;
}

/* Sleeps while *@word is @value, for at most @us; 0 is no limit. */
static inline void thread_wait(uint32_t *word, uint32_t value, uint32_t us)
{
	struct timespec limit = { us / 1000000, us % 1000000 * 1000L };

	syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, us ? &limit : NULL);
}

static inline void thread_wake(uint32_t *word)
{
	syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1);
}

static inline void thread_interrupt(pid_t thread)
{
	syscall(SYS_tkill, thread, THREAD_INTERRUPT);
}
