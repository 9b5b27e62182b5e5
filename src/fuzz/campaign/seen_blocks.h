/*
 * Stores each block that runs in the user's modules, or in a focus with a patch. The corpus covers
 * only what a program repeats, and so not a probe function, a timer or delayed work. Not
 * thread-safe.
 */
#pragma once
#include "fuzz/corpus/corpus.h"
#include "vm/machine.h"
#include "vm/transport/job.h"

struct seen_blocks;

/* Starts with what ran as @modules loaded. Borrows the rest; @focus may be NULL. */
struct seen_blocks *seen_blocks_new(const struct machine *machine, const GPtrArray *modules,
				    const struct focus *focus, struct block_namer namer,
				    struct store *store);
void seen_blocks_free(struct seen_blocks *seen); /* accepts NULL */

void seen_blocks_add(struct seen_blocks *seen, const struct job *job);

/* A call that crashes gives no coverage, but each frame on its guest's console is a place that ran.
 */
void seen_blocks_add_stacks(struct seen_blocks *seen, const char *console);
