/* Generates a program from nothing. */
#include "fuzz/search/strategy.h"

static struct prog *make(const struct strategy_input *in)
{
	return prog_generate(in->choice_table, in->rng, PROGRAM_LENGTH);
}

const struct strategy strategy_fresh = { "fresh", SEARCH_MAIN_SHARE, .make_program = make };
