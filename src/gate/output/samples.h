/* The first few calls of each name, in the whole run and in its latest round of load. */
#pragma once
#include "gate/output/verdict.h"

struct samples;

struct samples *samples_new(void);
void samples_free(struct samples *samples); /* accepts NULL */

/* Keeps what @event tells, if it is a sample. The tracer's thread may call this. */
void samples_add(struct samples *samples, const struct event *event);

/* Forgets the samples of the round before. */
void samples_start_round(struct samples *samples);

/*
 * Adds to @finding the samples of a call that was made @count times in the whole run, or if
 * @in_round, in the latest round. A run with no load is one round.
 */
void samples_explain(const struct samples *samples, bool in_round, const struct count *count,
		     struct finding *finding);
