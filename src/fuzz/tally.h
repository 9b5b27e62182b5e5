/* Counts what a run's programs did. */
#pragma once
#include "store/summary.h"
#include "vm/job.h"

#define TALLY_SYSCALL_NUMBERS 1024

/* Starts as all zeros. */
struct tally {
	struct run_stats stats;
	double ticks, waited_ticks;
	bool succeeded[TALLY_SYSCALL_NUMBERS];
};

/* @job may have been cut short. @seconds is the run's clock. */
void tally_add(struct tally *tally, const struct job *job, double seconds);
