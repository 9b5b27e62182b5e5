/*
 * Learns who owned the object of a slab report. Tracking that is too slow for fuzzing, so the
 * guest's programs run again in one that does. Threads may use it together.
 */
#pragma once
#include "fuzz/crashes.h"

struct owners;

/* Borrows @base, which the machine of every guest is or extends. */
struct owners *owners_new(const struct machine *base);
void owners_free(struct owners *owners); /* accepts NULL */

/* @report again with its owner, which the caller frees; or NULL if that is not needed or not had.
 */
struct report *owners_learn(struct owners *owners, const struct guest_end *end,
			    const struct report *report);
