/* Counts what a run's programs did. */
#pragma once
#include "store/store.h"
#include "vm/transport/job.h"

#define TALLY_SYSCALL_NUMBERS 1024

/* Starts as all zeros. */
struct tally {
	struct run_stats stats;
	double ticks, waited_ticks;
	double restart_seconds; /* from each guest's last job to the first of the next */
	bool succeeded[TALLY_SYSCALL_NUMBERS];
	GHashTable *outcomes; /* counts that the store lacks, by call and errno; or NULL */
	double outcomes_due;  /* on the run's clock */
};

/* @job may have been cut short. @seconds is the run's clock. */
void tally_add(struct tally *tally, const struct job *job, double seconds);

/* Brings @store up to date. The counts for each call may lag some seconds, unless it is @last. */
void tally_save(struct tally *tally, const struct catalog *catalog, struct store *store, bool last);
void tally_clear(struct tally *tally);
