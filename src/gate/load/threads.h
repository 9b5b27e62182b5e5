/* What the threads of some processes are doing at this moment, as /proc tells it. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Whether any is running, or waits for a processor or a disk. */
bool threads_are_busy(const GArray *pids);

/* A thread that sleeps with a timeout. */
struct sleeper {
	int tid;
	int64_t us;
};

/* The caller unrefs the array of them. */
GArray *threads_list_sleepers(const GArray *pids);
