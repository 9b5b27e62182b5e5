/* Generates a program from nothing. */
#include "fuzz/search/strategy.h"

static struct prog *make(const struct strategy_input *in)
{
	const struct syscall *first = choice_table_pick(
		in->choice_table, in->rng, in->speed == SPEED_SLOW ? TOPIC_SLOW : TOPIC_ANY);

	return prog_generate_from(in->choice_table, in->rng, first, PROGRAM_LENGTH);
}

const struct strategy strategy_fresh = { "fresh", SEARCH_MAIN_SHARE, .make_program = make };
