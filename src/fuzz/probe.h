/* Finds the calls that a guest's kernel lacks, by making each once with plain arguments. */
#pragma once
#include "prog/select/selection.h"
#include "vm/transport/job.h"

struct probe;

/* Only calls that @uses has in use are tried. @uses is borrowed. */
struct probe *probe_new(const struct catalog *catalog, const enum call_use *uses);
void probe_free(struct probe *probe); /* accepts NULL */

/* The next job, or NULL if there is none for now. */
struct job *probe_next(struct probe *probe);

/* Each job comes back here, even one that its guest did not finish. */
void probe_finish(struct probe *probe, const struct job *job);

/* By call index; NULL until every job has come back. */
const bool *probe_missing(const struct probe *probe);
