/*
 * Kernel state as signal. What the watches read becomes values, states, steps and trails (see
 * store/store.h), each a number that goes wherever an edge goes.
 */
#pragma once
#include "fuzz/run.h"
#include "store/store.h"
#include "vm/transport/job.h"
#include "watch/watch.h"

/* No location is this high. */
#define STATES_MARK (0xffull << 56)

static inline bool signal_is_state(uint64_t signal)
{
	return signal >= STATES_MARK;
}

struct states;

/* Loads the store's states. */
struct states *states_new(struct run *run);
void states_free(struct states *states); /* accepts NULL */

/* Watches are numbered in the order of these calls, as in a job's hits. Borrows @watch. */
void states_follow(struct states *states, const struct watch *watch);

/* Adds the signal of each call's hits to its edges. */
void states_credit(struct states *states, struct job *job);

/* What the corpus would gain by @signal, in edges: 0 if it has it, or a cap is hit. */
unsigned states_gain(const struct states *states, uint64_t signal);

/* Counts @signal as the corpus's, if it has any gain. @program reaches it, and is stored. */
void states_keep(struct states *states, uint64_t signal, const char *program);
