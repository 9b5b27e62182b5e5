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

/* Adds to @finding the samples of a call that was made @count times in the whole run. */
void samples_explain(const struct samples *samples, const struct count *count,
		     struct finding *finding);

/* The same for the latest round, which is the whole run if no round was started. */
void samples_explain_round(const struct samples *samples, const struct count *count,
			   struct finding *finding);
