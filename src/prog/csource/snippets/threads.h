#include <pthread.h>
#include <signal.h>

#define INTERRUPT 64 /* the only signal that a side thread takes */

/* Those of async calls that have not returned; else 0. */
volatile long async_threads[3];

static pthread_t start_thread(void *(*run)(void *), void *data)
{
	sigset_t blocked, before;
	pthread_attr_t attributes;
	pthread_t thread;

	sigfillset(&blocked);
	sigdelset(&blocked, INTERRUPT);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 64 << 10);
	pthread_sigmask(SIG_SETMASK, &blocked, &before);
	if (pthread_create(&thread, &attributes, run, data))
		_exit(2);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return thread;
}
