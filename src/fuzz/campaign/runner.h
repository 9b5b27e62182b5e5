/* Keeps a guest's lanes full with jobs from the scheduler, and hands their results back. */
#pragma once
#include "fuzz/campaign/counters.h"
#include "fuzz/campaign/launcher.h"
#include "fuzz/campaign/reach_check.h"
#include "fuzz/crashes/guest_end.h"
#include "fuzz/schedule/scheduler.h"

/* The threads of all guests share one, which the run's lock guards. All of it is borrowed. */
struct runner {
	struct run *run;
	const struct launcher *launcher;
	struct scheduler *scheduler;
	struct steering *steering;
	struct reach_check *reach;
	struct counters *counters;
	uint64_t max_calls;       /* 0: no limit */
	uint64_t calls_in_guests; /* starts as 0 */
};

/*
 * Runs jobs in the guest of @end, and fills in how it ended. Its state stays GUEST_RUNNING if it is
 * outdated, or the fuzzing is over. @last_work is when it, or the guest before it, last finished a
 * job; or 0. Call it unlocked.
 */
void runner_drive(struct runner *runner, const struct launch *launch, struct guest_end *end,
		  double *last_work);
