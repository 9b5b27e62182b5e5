/* Tries the values that the kernel compared with in the arguments of the call. */
#include "fuzz/search/strategy.h"

static bool is_ready(const struct strategy_input *in)
{
	return in->speed != SPEED_SLOW && in->hints && hints_are_waiting(in->hints);
}

static struct job *make(const struct strategy_input *in)
{
	return hints_next(in->hints, PROGRAM_LENGTH);
}

const struct strategy strategy_hints = { "hints", SEARCH_MIN_SHARE, is_ready, .make_job = make };
