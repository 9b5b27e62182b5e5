/* Counts what a run's programs did. Each guest's thread has a tally, and a save adds them up. */
#pragma once
#include "fuzz/run.h"
#include "store/store.h"
#include "vm/transport/job.h"

struct tally;

/* Starts as all zeros. The run's lock guards it. */
struct counters {
	struct run_stats stats; /* as of the last save, but for the restarts */
	double restart_seconds; /* from each guest's last job to the first of the next */
	double outcomes_due;    /* on the run's clock */
	GSList *tallies;
};

/* It is freed with @counters. */
struct tally *counters_add_tally(struct counters *counters);

/* It needs no lock. @job may have been cut short. */
void tally_add(struct tally *tally, const struct job *job, const struct run *run);

/* Brings the store up to date. The counts for each call may lag, unless the run is stopping. */
void counters_save(struct counters *counters, const struct run *run);
void counters_clear(struct counters *counters);
