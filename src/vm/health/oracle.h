/* Finds faults that do not crash, by holding a job's results against prog_expect(). */
#pragma once
#include "vm/transport/job.h"

/* One for each guest: it remembers the sentinels' first answers. */
struct oracle;
typedef struct oracle Oracle;

struct finding {
	char *title;  /* one of EXPECT_CANARY and its like, " in ", and the call's name */
	char *detail; /* a few lines for a person: what was expected, and what was seen */
	size_t call;  /* its index in the job's program */
};
typedef struct finding Finding;

struct oracle *oracle_new(void);
void oracle_free(struct oracle *oracle); /* accepts NULL */

/* The job's first finding, which the caller frees, or NULL. The job may be unfinished. */
struct finding *oracle_judge(struct oracle *oracle, const struct job *job);

void finding_free(struct finding *finding); /* accepts NULL */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Oracle, oracle_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)
