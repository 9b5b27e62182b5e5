/* The last programs that one guest ran: a crash may need several of them. */
#pragma once
#include "vm/job.h"

#define HISTORY_LENGTH 256

/* Starts as all zeros. */
struct history {
	struct prog *progs[HISTORY_LENGTH];
	uint64_t count;
};
typedef struct history History;

void history_add(struct history *history, const struct prog *prog);
void history_clear(struct history *history);

/*
 * A file of programs: the history, oldest first, and then the jobs in @running, each with the
 * call that it was in. The caller frees it.
 */
char *history_print(const struct history *history, const GQueue *running);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(History, history_clear)
