#include "prog/minimise/minimise.h"

#include "prog/core/tree.h"
#include "prog/minimise/dependencies.h"
#include "prog/minimise/simplify.h"

enum stage {
	STAGE_RELATED, /* keep only the earlier calls that are connected to the protected one */
	STAGE_TAIL,    /* failing that, drop only the later calls */
	STAGE_EACH_CALL,
	STAGE_ARGUMENTS,
	STAGE_DONE,
};

/* Sets of calls, @keep and @next_call go by the indexes of the original. */
struct minimiser {
	struct prog *original, *best, *trial;
	int keep;
	uint64_t also_kept, doubted; /* by minimiser_new_rough() */
	enum minimise_depth depth;
	struct dependencies dependencies;

	enum stage stage;
	uint64_t best_calls, trial_calls;
	uint64_t refused[STAGE_EACH_CALL]; /* by the stages before that one */
	size_t next_call;                  /* the calls below this are yet to be tried */
	struct simplify_cursor cursor;
};

static uint64_t first_calls(size_t count)
{
	return count < 64 ? (1ull << count) - 1 : UINT64_MAX;
}

struct minimiser *minimiser_new(const struct prog *prog, int keep, enum minimise_depth depth)
{
	struct minimiser *minimiser = g_new0(struct minimiser, 1);

	g_assert(keep >= -1 && keep < (int)prog->length);
	minimiser->original = prog_clone(prog);
	minimiser->best = prog_clone(prog);
	minimiser->keep = keep;
	minimiser->depth = depth;
	minimiser->stage = keep < 0 ? STAGE_EACH_CALL : STAGE_RELATED;
	minimiser->best_calls = first_calls(prog->length);
	minimiser->next_call = prog->length;
	dependencies_find(&minimiser->dependencies, prog);
	return minimiser;
}

struct minimiser *minimiser_new_rough(const struct prog *prog, uint64_t calls, uint64_t doubted)
{
	struct minimiser *minimiser = minimiser_new(prog, g_bit_storage(calls) - 1, MINIMISE_CALLS);

	minimiser->also_kept = calls;
	minimiser->doubted = doubted & ~calls;
	minimiser->next_call = 0;
	return minimiser;
}

void minimiser_free(struct minimiser *minimiser)
{
	if (!minimiser)
		return;
	prog_free(minimiser->original);
	prog_free(minimiser->best);
	prog_free(minimiser->trial);
	g_free(minimiser);
}

/* Makes a trial of just these calls, unless its outcome is known. */
static void try_calls(struct minimiser *minimiser, uint64_t calls)
{
	if (!calls || calls == minimiser->best_calls ||
	    calls == minimiser->refused[STAGE_RELATED] || calls == minimiser->refused[STAGE_TAIL])
		return;

	minimiser->trial = prog_subset(minimiser->original, calls);
	minimiser->trial_calls = calls;
}

static void try_without(struct minimiser *minimiser, size_t index)
{
	uint64_t calls = minimiser->best_calls & ~(1ull << index);
	int keep = minimiser->keep;

	if ((int)index == keep || calls == minimiser->best_calls)
		return;
	if (minimiser->depth == MINIMISE_CALLS && keep >= 0) {
		if (minimiser->dependencies.makers[keep] >> index & 1)
			return;
		/* The dependencies have held so far, so also drop what only this call needs. */
		if (!minimiser->refused[STAGE_RELATED])
			calls = dependencies_reach(&minimiser->dependencies, keep, calls);
	}
	try_calls(minimiser, calls);
}

static void try_simpler_argument(struct minimiser *minimiser)
{
	minimiser->trial_calls = minimiser->best_calls;
	while (!minimiser->trial) {
		g_autoptr(Prog) trial = prog_clone(minimiser->best);

		if (!simplify_next(trial, &minimiser->cursor))
			return;
		/* A conditional field can make it too large, and it has then lost calls. */
		if (trial->length == minimiser->best->length)
			minimiser->trial = g_steal_pointer(&trial);
		else
			minimiser->cursor.attempt++;
	}
}

static uint64_t related_to_kept(const struct minimiser *minimiser)
{
	uint64_t calls = 0;

	for (int i = 0; i <= minimiser->keep; i++) {
		if (i == minimiser->keep || minimiser->also_kept >> i & 1)
			calls |= dependencies_reach(&minimiser->dependencies, i,
						    first_calls(i + 1) & ~minimiser->doubted);
	}
	return calls;
}

/* Either makes a trial or moves on. */
static void step(struct minimiser *minimiser)
{
	uint64_t up_to_kept = minimiser->best_calls & first_calls(minimiser->keep + 1);

	if (minimiser->stage == STAGE_RELATED)
		try_calls(minimiser, related_to_kept(minimiser));
	else if (minimiser->stage == STAGE_TAIL)
		try_calls(minimiser, up_to_kept);
	else if (minimiser->stage == STAGE_ARGUMENTS && minimiser->depth == MINIMISE_ARGUMENTS)
		try_simpler_argument(minimiser);
	while (minimiser->stage == STAGE_EACH_CALL && minimiser->next_call && !minimiser->trial)
		try_without(minimiser, --minimiser->next_call);
	if (!minimiser->trial)
		minimiser->stage++;
}

static void report_keep(const struct minimiser *minimiser, uint64_t calls, int *keep)
{
	if (keep && minimiser->keep < 0)
		*keep = -1;
	else if (keep)
		*keep = __builtin_popcountll(calls & first_calls(minimiser->keep));
}

const struct prog *minimiser_trial(struct minimiser *minimiser, int *keep)
{
	while (!minimiser->trial && minimiser->stage != STAGE_DONE)
		step(minimiser);
	report_keep(minimiser, minimiser->trial ? minimiser->trial_calls : minimiser->best_calls,
		    keep);
	return minimiser->trial;
}

void minimiser_tell(struct minimiser *minimiser, bool still_holds)
{
	g_autoptr(Prog) trial = g_steal_pointer(&minimiser->trial);

	g_assert(trial);
	if (still_holds) {
		prog_free(minimiser->best);
		minimiser->best = g_steal_pointer(&trial);
		minimiser->best_calls = minimiser->trial_calls;
	} else if (minimiser->stage < STAGE_EACH_CALL) {
		minimiser->refused[minimiser->stage] = minimiser->trial_calls;
	} else if (minimiser->stage == STAGE_ARGUMENTS) {
		minimiser->cursor.attempt++;
	}
}

const struct prog *minimiser_best(const struct minimiser *minimiser, int *keep)
{
	report_keep(minimiser, minimiser->best_calls, keep);
	return minimiser->best;
}
