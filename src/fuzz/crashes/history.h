/* What one guest has run since its clean state: a crash may need several programs. */
#pragma once
#include "fuzz/tuning.h"
#include "repro/replay.h"

/* Starts as all zeros. Only the last HISTORY_LENGTH jobs are kept. */
struct history {
	GQueue jobs;
	uint64_t count;
};

/* Adds a copy of @job, with its results and without its edges. It may be unfinished. */
void history_add(struct history *history, const struct job *job);
void history_clear(struct history *history);

/* NULL if there is none. */
const struct prog *history_last(const struct history *history);

/* Runs its programs again, in a clean guest of @machine. False if that could not be done. */
bool history_replay(const struct history *history, struct machine *machine,
		    struct outcome *outcome);

/* A script of the programs, oldest first. The caller frees it. */
char *history_print(const struct history *history);

/* The last programs of each of @workers, with their results. The caller frees it. */
char *history_post_mortem(const struct history *history, unsigned workers);
