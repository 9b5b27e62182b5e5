/*
 * The learner's corpus. Its signal is kept apart for each operation, since each must find its own
 * way through the checks that they share: the blocks near the driver, the error, and the size of
 * the result.
 */
#pragma once
#include "fuzz/learn/trials/programs.h"

#define EXAMPLE_MAX_CALLS 20 /* which leaves room for a trial's own */

void example_free(void *example);

/* Runs @jobs. Each call that shows new signal becomes an example. */
void examples_try(struct session *session, GPtrArray *jobs);

/*
 * Carries the examples over to the session's catalog, while the old one is still there. Those of an
 * operation that has changed go to @jobs instead, to be tried again.
 */
void examples_convert(struct session *session, GPtrArray *jobs);

/* Generates programs of the driver's calls, and mutates the examples, for so long. */
void examples_search(struct session *session, int64_t us);

/* Names each operation after a function of the driver that only it has entered. */
void examples_name_operations(struct session *session);
