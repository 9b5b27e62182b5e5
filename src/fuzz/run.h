/* What all parts of one run share: its clock, its lock, its messages and its end. */
#pragma once
#include "fuzz/tuning.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct run {
	/* Borrowed from the command. */
	const struct catalog *catalog;
	struct store *store;
	int64_t started_at; /* of the command, on GLib's monotonic clock */
	int *stop;          /* the machine's; set by the command, or by us when the run is over */
	void (*say)(const char *message, void *data); /* called by one thread at a time */
	void *say_data;

	/* These start as zeros. */
	int fuzzing_over; /* only reproduction goes on */
	GMutex lock; /* guards the store, what follows, and each part that is not thread-safe */
	GError *failure;
	const char *doubt; /* why a run with no crash still cannot pass; or NULL */
};

#define RUN_LOCKED(run)                                                                            \
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(run)->lock)

static inline double run_seconds(const struct run *run)
{
	return (double)(g_get_monotonic_time() - run->started_at) / G_TIME_SPAN_SECOND;
}

static inline bool run_is_stopping(const struct run *run)
{
	return g_atomic_int_get(run->stop);
}

static inline bool run_is_fuzzing(const struct run *run)
{
	return !run_is_stopping(run) && !g_atomic_int_get(&run->fuzzing_over);
}

static inline void run_end_fuzzing(struct run *run)
{
	g_atomic_int_set(&run->fuzzing_over, 1);
}

/* Sleeps for @seconds, or until the fuzzing is over. */
void run_wait(const struct run *run, double seconds);

/* These need the lock. The first tells the user; the second takes @error, and stops the run. */
void run_say(const struct run *run, const char *format, ...) G_GNUC_PRINTF(2, 3);
void run_fail(struct run *run, GError *error);
