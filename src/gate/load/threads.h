/* What the threads of some processes are doing at this moment, as /proc tells it. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Whether any is running, or waits for a processor or a disk. */
bool threads_are_busy(const GArray *pids);

/* The timeouts with which they sleep, in microseconds. */
struct timeouts {
	int64_t longest; /* of those up to a limit */
	int64_t beyond;  /* the shortest of the rest; 0 if there is none */
};

/* Lays them over @timeouts. */
void threads_read_timeouts(const GArray *pids, int64_t limit, struct timeouts *timeouts);
