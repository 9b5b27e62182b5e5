/* Finds faults that do not crash, by holding a job's results against prog_expect(). */
#pragma once
#include "vm/transport/job.h"

struct finding {
	char *title;  /* one of EXPECT_CANARY and its like, " in ", and the call's name */
	char *detail; /* a few lines for a person: what was expected, and what was seen */
	size_t call;  /* its index in the job's program */
};
typedef struct finding Finding;

/* An empty table for the sentinels' first answers. Each guest has its own. */
GHashTable *oracle_first_answers_new(void);

/* The job's first finding, which the caller frees, or NULL. The job may be unfinished. */
struct finding *oracle_judge(GHashTable *first_answers, const struct job *job);

void finding_free(struct finding *finding); /* accepts NULL */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)
