#include <sched.h>

#ifndef ASYNC_ENTRY
#define ASYNC_ENTRY syscall
#endif

static struct async_call {
	long number, args[9];
	long (*pseudo)(const long *args); /* in place of @number */
	pthread_t thread;
	volatile int started;
} async_calls[3];
static int async_count;

static void *run_async(void *data)
{
	struct async_call *call = data;
	const long *args = call->args;

	async_threads[call - async_calls] = syscall(SYS_gettid);
	call->started = 1;
	if (call->pseudo)
		call->pseudo(args);
	else
		ASYNC_ENTRY(call->number, args[0], args[1], args[2], args[3], args[4], args[5]);
	async_threads[call - async_calls] = 0;
	return NULL;
}

static void start_async(struct async_call wanted)
{
	struct async_call *call = &async_calls[async_count++];

	*call = wanted;
	call->thread = start_thread(run_async, call);
	while (!call->started)
		sched_yield();
}

/* Like syscall(), but on another thread. It returns as the call begins. */
#define async_syscall(call, ...)                                                                   \
	start_async((struct async_call){ .number = call, .args = { __VA_ARGS__ } })
#define async_pseudo_call(call, ...)                                                               \
	start_async((struct async_call){ .pseudo = call, .args = { __VA_ARGS__ } })

static void join_async(void)
{
	while (async_count)
		pthread_join(async_calls[--async_count].thread, NULL);
}
