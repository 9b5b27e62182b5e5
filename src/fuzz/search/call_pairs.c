/* Extends a corpus program with calls that depended on its calls in other corpus programs. */
#include "fuzz/search/strategy.h"

static bool is_ready(const struct strategy_input *in)
{
	return !in->is_steered && pairs_are_known(in->pairs);
}

static struct prog *make(const struct strategy_input *in)
{
	return prog_extend_by_pairs(in->parent.prog, in->pairs, in->choice_table, in->rng,
				    in->length);
}

const struct strategy strategy_call_pairs = { "call pairs", SEARCH_MIN_SHARE, is_ready, corpus_pick,
					      .make_program = make };
