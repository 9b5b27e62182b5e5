/*
 * Comparison hints. When a call runs new code, the values that this code compares with are tried in
 * its arguments. KCOV gives both sides of each comparison, for the price of another run. Under the
 * emulator the constants are read from the new blocks, and the other side is not known.
 */
#pragma once
#include "fuzz/tuning.h"
#include "kernel/text/operands.h"
#include "vm/transport/job.h"

struct hints;

struct hints *hints_new(void);
void hints_free(struct hints *hints); /* accepts NULL */

/* Borrows @operands. With NULL, the comparisons come from KCOV. */
void hints_read_from(struct hints *hints, const struct operands *operands);

/* Takes a finished job. @gains is from triage_offer(). */
void hints_learn(struct hints *hints, const struct job *job, const unsigned *gains);

bool hints_are_waiting(const struct hints *hints);

/* The next job, which is to come back to hints_learn(); or NULL. */
struct job *hints_next(struct hints *hints, size_t length);
