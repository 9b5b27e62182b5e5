/* Shrinks a program one trial at a time, so that the caller can run many of these at once. */
#pragma once
#include "prog/core/prog.h"

struct minimiser;
typedef struct minimiser Minimiser;

enum minimise_depth {
	MINIMISE_CALLS,     /* only removes calls, in few trials */
	MINIMISE_ARGUMENTS, /* then also makes arguments plain, and arrays and blobs short */
};

/* Copies @prog. The call at index @keep is never removed; -1 protects none. */
struct minimiser *minimiser_new(const struct prog *prog, int keep, enum minimise_depth depth);

/*
 * Keeps a set of @calls, and makes at most two trials. The first also leaves out the @doubted
 * calls, such as those that failed.
 */
struct minimiser *minimiser_new_rough(const struct prog *prog, uint64_t calls, uint64_t doubted);

void minimiser_free(struct minimiser *minimiser); /* accepts NULL */

/*
 * The next program to try, borrowed until minimiser_tell(), or NULL when there is no more to
 * try. @keep gets the new index of the protected call. Asking twice gives the same trial.
 */
const struct prog *minimiser_trial(struct minimiser *minimiser, int *keep);
void minimiser_tell(struct minimiser *minimiser, bool still_holds);

/* The smallest program that has held so far; borrowed. */
const struct prog *minimiser_best(const struct minimiser *minimiser, int *keep);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Minimiser, minimiser_free)
