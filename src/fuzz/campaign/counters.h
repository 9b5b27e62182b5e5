/* Counts what a run's programs did. */
#pragma once
#include "fuzz/campaign/ack_counts.h"
#include "fuzz/run.h"
#include "store/store.h"
#include "vm/transport/job.h"

#define COUNTERS_SYSCALL_NUMBERS 1024

/* Starts as all zeros. */
struct counters {
	struct run_stats stats;
	double ticks, waited_ticks;
	double restart_seconds; /* from each guest's last job to the first of the next */
	bool succeeded[COUNTERS_SYSCALL_NUMBERS];
	GHashTable *outcomes;    /* counts that the store lacks, by call and errno; or NULL */
	struct ack_counts *acks; /* or NULL */
	double outcomes_due;     /* on the run's clock */
};

/* @job may have been cut short. @seconds is the run's clock. */
void counters_add(struct counters *counters, const struct job *job, double seconds);

/* Brings the store up to date. The counts for each call may lag, unless the run is stopping. */
void counters_save(struct counters *counters, const struct run *run);
void counters_clear(struct counters *counters);
