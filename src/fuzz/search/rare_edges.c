/* Repeats, with other arguments, a call that reaches an edge which few corpus programs have. */
#include "fuzz/search/strategy.h"

static bool is_ready(const struct strategy_input *in)
{
	return !in->is_steered;
}

static struct prog *make(const struct strategy_input *in)
{
	return prog_repeat_call(in->parent.prog, in->parent.call, in->choice_table, in->rng,
				in->length);
}

const struct strategy strategy_rare_edges = { "rare edges", SEARCH_MIN_SHARE, is_ready,
					      corpus_pick_rare, .make_program = make };
