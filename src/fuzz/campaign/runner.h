/* Keeps a guest's lanes full with jobs from the scheduler, and hands their results back. */
#pragma once
#include "fuzz/campaign/counters.h"
#include "fuzz/campaign/launcher.h"
#include "fuzz/campaign/reach_check.h"
#include "fuzz/campaign/seen_blocks.h"
#include "fuzz/crashes/guest_end.h"
#include "fuzz/schedule/scheduler.h"

/* The threads of all guests share one. All of it is borrowed. */
struct runner {
	struct run *run;
	const struct launcher *launcher;
	struct scheduler *scheduler;
	struct steering *steering;
	struct reach_check *reach;
	struct seen_blocks *seen;
	struct counters *counters;
	bool by_blocks;     /* as in corpus_new() */
	uint64_t max_calls; /* 0: no limit */

	/* These start as 0, and count only if there is a limit. */
	_Atomic uint64_t calls_made;
	_Atomic uint64_t calls_begun; /* those, and the calls of the jobs that guests have */
};

/* What one thread keeps from guest to guest. All but the first start as zeros. */
struct runner_thread {
	struct runner *runner;
	struct local_scheduler *scheduler;
	struct tally *tally;
	uint64_t jobs;    /* that it has had back */
	double last_work; /* when it last had a job back */
	int64_t refresh_due;
	bool is_outdated; /* its guest gets no more jobs */

	/* A job that may move a module runs alone and last, as coverage would be wrong after it. */
	struct job *last_job; /* while it waits for the others */
	bool is_spent; /* it has had such a job, or too many stuck workers; it gets no more either
			*/

	unsigned stuck_count; /* workers that have kept its guest silent, since this time: */
	double first_stuck_at;

	/* kmemleak's last scan of its guest, by guest_now() and by the count of its history. */
	int64_t scanned_at;
	uint64_t scanned_jobs;
	bool is_scan_due; /* the guest gets no jobs until it is over */
};

/*
 * Runs jobs in the guest of @end, and fills in how it ended. Its state stays GUEST_RUNNING if it is
 * outdated, or the fuzzing is over. Call it unlocked.
 */
void runner_drive(struct runner_thread *thread, const struct launch *launch, struct guest_end *end);
