/* Finds the calls that a guest's kernel lacks, by making each once with plain arguments. */
#pragma once
#include "prog/select/selection.h"
#include "vm/transport/job.h"

struct detection;

/* Only calls that @uses has in use are tried. @uses is borrowed. */
struct detection *detection_new(const struct catalog *catalog, const enum call_use *uses);
void detection_free(struct detection *detection); /* accepts NULL */

/* The next job, or NULL if there is none for now. */
struct job *detection_next(struct detection *detection);

/* Each job comes back here, even one that its guest did not finish. */
void detection_finish(struct detection *detection, const struct job *job);

/* By call index; NULL until every job has come back. */
const bool *detection_missing(const struct detection *detection);
