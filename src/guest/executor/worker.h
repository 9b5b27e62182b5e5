/* A worker: one process that runs the programs of one lane, one after another. */
#pragma once
#include "wire/shared.h"

struct worker_plan {
	struct wire_shared *shared;
	struct wire_board *board; /* NULL without watches */
	struct wire_start start;

	/* Set by worker_prepare(). */
	unsigned cpu_count;
	uint64_t *kcov_buffers[WIRE_MAX_THREADS], *kcov_remote;
};

/* Does once the part of a worker's set-up that a fork inherits. Returns NULL, or what failed. */
const char *worker_prepare(struct worker_plan *plan);

/* Ends the process when a program has changed it for good, or after enough programs. */
_Noreturn void worker_run(const struct worker_plan *plan, unsigned lane);

/* For the supervisor, once the lane's worker is gone: ends the job that it may have left open. */
void worker_report_death(struct wire_lane_ends *ends);
