/* Finds what a call gives back: its output, new descriptors, and numbers that may be handles. */
#pragma once
#include "fuzz/learn/trials/programs.h"

/* A number that an operation gives, and that another may want. */
struct producer {
	struct operation *operation;
	struct word *word; /* NULL for its return value */
	unsigned size;
};

/* @example ends with a call of @operation that succeeded. The operation may then have changed. */
void results_infer(struct session *session, struct operation *operation,
		   const struct example *example);

/* Has the last call of @prog, which is of @producer, keep its number. Returns the id, or 0. */
uint32_t producer_keep(const struct producer *producer, struct prog *prog);

/* Its number in the last call of a @job that observed its arguments; see producer_observe(). */
void producer_observe(struct job *job);
uint64_t producer_read(const struct producer *producer, const struct job *job, size_t call);
