/*
 * Learns who owned the object of a slab report. Tracking owners is too slow for fuzzing, so the
 * guest's programs run again in a guest that does track them. Threads may use it together.
 */
#pragma once
#include "fuzz/crashes/guest_end.h"

struct slab_owners;

/* Borrows @base, which the machine of every guest is or extends. */
struct slab_owners *slab_owners_new(const struct machine *base);
void slab_owners_free(struct slab_owners *owners); /* accepts NULL */

/* @report with its owner, which the caller frees; or NULL if it needs none, or none was found. */
struct report *slab_owners_learn(struct slab_owners *owners, const struct guest_end *end,
				 const struct report *report);
