/*
 * The blocks in each function of the focus. A summary is made every second, and a focus can be
 * the whole kernel, so this is read once and then kept up in memory.
 */
#pragma once
#include "store/store.h"

struct focus_tally;

struct focus_tally *focus_tally_new(struct store *store);
void focus_tally_free(struct focus_tally *tally); /* accepts NULL */

/* Counts a block that is new, if it is in the focus. */
void focus_tally_count(struct focus_tally *tally, uint32_t location);

/* Notes a block that store_add_seen_block() got. */
void focus_tally_see(struct focus_tally *tally, uint32_t location);

/* The caller unrefs both arrays. They may outlast @tally, on any thread. */
struct focus_count focus_tally_copy(const struct focus_tally *tally);
