/* Injects a fault, by fail_nth, into one call of a corpus program. */
#include "fuzz/search/strategy.h"
#include "prog/generate/random.h"

static bool is_ready(const struct strategy_input *in)
{
	return in->injects_faults;
}

static struct prog *make(const struct strategy_input *in)
{
	return prog_with_fault(in->parent.prog, in->parent.call,
			       1 + random_low(in->rng, SEARCH_MAX_FAIL_NTH), in->choice_table,
			       in->rng, in->length);
}

const struct strategy strategy_faults = { "faults", SEARCH_MIN_SHARE, is_ready, corpus_pick,
					  .make_program = make };
