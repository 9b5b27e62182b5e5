/*
 * Guests that reset, power off or hang with no report. Once may be chance, or a program's own doing
 * on the way to something else, so it is a finding when it happens again.
 */
#pragma once
#include "fuzz/crashes.h"

struct losses;

struct losses *losses_new(void);
void losses_free(struct losses *losses); /* accepts NULL */

/* For a guest that died silently: a report, if that is a finding. Call it unlocked. */
struct report *losses_judge(struct campaign *campaign, const struct guest_end *end);
