/* What one guest has run since its clean state: a crash may need several programs. */
#pragma once
#include "repro/replay.h"

/* Of a longer life only the end is kept. It must also fit a file of programs. */
#define HISTORY_LENGTH 10000

/* Starts as all zeros. */
struct history {
	GQueue jobs;
	uint64_t count;
};
typedef struct history History;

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

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(History, history_clear)
