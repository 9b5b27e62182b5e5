/*
 * Keeps each union with conditions at an option whose condition holds. A conditional field of a
 * struct is such a union too. One that is marked automatic has yet to get its option.
 */
#pragma once
#include "prog/core/walk.h"

/* Whether the union at @place may take @option, by the values that its call has now. */
bool conditions_allow(const struct place *place, size_t option);

/* Whether @place is a union that is automatic, or whose option is not allowed. */
bool conditions_need_option(const struct place *place);

/*
 * Gives each of those its default: the last option, or for a field whichever is allowed. Returns
 * whether any changed its option, and the caller then fixes lengths, results and addresses.
 */
bool conditions_fix(struct prog *prog, struct call *call);

/* Only those that are marked automatic. Lengths in an automatic one's value become automatic. */
void conditions_fix_automatic(struct prog *prog, struct call *call);
