#include "gate/load/rounds.h"

#include "gate/load/round.h"

#define RECORDED_ROUNDS 3

/*
 * A runtime makes calls of its own while it compiles, and a timer makes more. A longer load both
 * warms the server up and outweighs those.
 */
#define GROWTH 5
#define LONG_LOAD 1000
#define LONG_LOAD_US (3 * G_TIME_SPAN_SECOND)

bool rounds_went_well(struct tracing *tracing)
{
	const struct session *session = tracing->session;
	const struct policy *policy = tracing->policy;
	int expected = tracing->subject->attach ? MAX(policy->expect_exit, 0) : 0;

	if (tracing->stopped || live_wait(tracing->live, 0))
		return false;
	if (session->http_load)
		return plan_is_enough(&policy->load, session->tally.served, session->tally.sent);
	return session->load_status == expected && !session->took_no_part;
}

/* Up to @requests, if the load is ours to size. Returns whether it grew. */
static bool lengthen(struct tracing *tracing, int64_t requests)
{
	struct load_plan *plan = &tracing->plan;
	int64_t times = MIN((MIN(requests, LONG_LOAD) + plan->requests - 1) / plan->requests,
			    LONG_LOAD_US / MAX(tracing->sending_us, 1));

	if (!tracing->session->http_load || times < 2)
		return false;
	plan->requests *= times;
	plan->connections *= times;
	return true;
}

/* Takes @round. */
static void add_warm_up(struct session *session, struct round round)
{
	counts_free(session->warm_up.counts);
	session->warm_up = round;
	session->warm_ups++;
}

static bool differ(const struct budget *budget, const struct round *one, const struct round *other)
{
	return other->counts && budget_spent(budget, one) * other->served !=
					budget_spent(budget, other) * one->served;
}

/* Whether the load is to be tried again. @varies stays true once two rounds have differed. */
static bool prepare_retry(struct tracing *tracing, const struct round *round, bool *varies)
{
	const GPtrArray *budgets = tracing->policy->budgets;
	bool exceeded = false;
	uint64_t least = 0;

	for (unsigned i = 0; i < budgets->len; i++) {
		least = MAX(least, budget_least_requests(budgets->pdata[i], round));
		if (!budget_is_exceeded(budgets->pdata[i], round))
			continue;
		exceeded = true;
		*varies |= differ(budgets->pdata[i], round, &tracing->session->warm_up);
	}
	if (least > round->served && lengthen(tracing, 2 * least))
		return true;
	if (exceeded && *varies)
		lengthen(tracing, GROWTH * tracing->plan.requests);
	return exceeded;
}

void rounds_run_for_gate(struct tracing *tracing)
{
	struct session *session = tracing->session;
	struct round round = round_run(tracing);

	for (bool varies = false;
	     session->warm_ups < tracing->plan.retries && round.served &&
	     rounds_went_well(tracing) && prepare_retry(tracing, &round, &varies);
	     round = round_run(tracing))
		add_warm_up(session, round);
	g_array_append_val(session->rounds, round);
}

/* Adds rounds until there are @count. Returns whether more would be of use. */
static bool repeat(struct tracing *tracing, unsigned count)
{
	for (GArray *rounds = tracing->session->rounds; rounds->len < count;) {
		struct round round = round_run(tracing);

		g_array_append_val(rounds, round);
		if (!round.served || !rounds_went_well(tracing))
			return false;
	}
	return true;
}

/* Whether each request opens as many files, and nothing else opens any. */
static bool opens_are_even(const GArray *rounds)
{
	g_autoptr(Budget) opens = budget_parse("@open<=0", NULL);
	const struct round *first = &g_array_index(rounds, struct round, 0);

	for (unsigned i = 1; i < rounds->len; i++)
		if (differ(opens, first, &g_array_index(rounds, struct round, i)))
			return false;
	return budget_spent(opens, first) % first->served == 0;
}

void rounds_run_for_record(struct tracing *tracing)
{
	struct session *session = tracing->session;

	if (!repeat(tracing, 1))
		return;

	struct round *first = session_round(session, 0);
	add_warm_up(session, *first);
	first->counts = NULL;
	g_array_set_size(session->rounds, 0);
	if (repeat(tracing, RECORDED_ROUNDS) && !opens_are_even(session->rounds) &&
	    lengthen(tracing, LONG_LOAD)) {
		session->warm_ups += session->rounds->len;
		g_array_set_size(session->rounds, 0);
		repeat(tracing, RECORDED_ROUNDS);
	}
}
