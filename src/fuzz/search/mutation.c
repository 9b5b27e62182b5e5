/* Changes a copy of a corpus program, perhaps with calls from another. */
#include "fuzz/search/strategy.h"

static struct prog *make(const struct strategy_input *in)
{
	const struct prog *donor = corpus_pick_donor(in->corpus, strategy_request(in));
	size_t grown = in->is_steered ? prog_length(in->parent.prog) + STEERED_GROWTH : 0;

	return prog_mutate(in->parent.prog, donor, in->choice_table, in->rng,
			   MAX(grown, in->length));
}

const struct strategy strategy_mutation = { "mutation", SEARCH_MAIN_SHARE,
					    .pick_parent = corpus_pick, .make_program = make };
