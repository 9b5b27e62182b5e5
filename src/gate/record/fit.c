#include "gate/record/fit.h"

#include "base/order.h"

#include <stdlib.h>

/* Slack, in percent. It stays well short of what twice the calls would take. */
#define USUAL_SLACK 25
#define MOST_SLACK 50

#define RATE_STEP (RATE_UNIT / 20)
#define FEW_CALLS 5

static uint64_t with_slack(uint64_t amount, unsigned percent)
{
	return amount + amount * percent / 100;
}

static uint64_t round_up(uint64_t rate, uint64_t step)
{
	return (rate + step - 1) / step * step;
}

bool fit_is_steady(const struct session *session, const struct budget *budget)
{
	const struct round *first = session_round(session, 0);

	for (unsigned i = 1; i < session->rounds->len; i++) {
		const struct round *round = session_round(session, i);

		if (budget_spent(budget, round) != budget_spent(budget, first) ||
		    round->served != first->served || round->connections != first->connections)
			return false;
	}
	return session->rounds->len > 1;
}

bool fit_is_exceeded(const struct session *session, const struct budget *budget)
{
	unsigned over = 0;

	for (unsigned i = 0; i < session->rounds->len; i++)
		over += budget_is_exceeded(budget, session_round(session, i));
	return 2 * over > session->rounds->len;
}

static uint64_t idle_rate(const struct session *session, const struct budget *budget)
{
	if (!session->idle.counts || !session->idle.us)
		return 0;
	return budget_spent(budget, &session->idle) * RATE_UNIT * G_TIME_SPAN_SECOND /
	       session->idle.us;
}

static int compare_rates(const void *a, const void *b)
{
	return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

struct spread {
	uint64_t least, middle, most;
};

/* Of the rate that each round needs, beside @per_second. */
static struct spread spread_of(const struct session *session, const struct budget *budget,
			       uint64_t per_second)
{
	unsigned count = session->rounds->len;
	g_autofree uint64_t *rates = g_new(uint64_t, count);

	for (unsigned i = 0; i < count; i++) {
		struct budget copy = *budget;

		copy.per_second = per_second;
		budget_widen(&copy, session_round(session, i));
		rates[i] = budget_is_by_connection(&copy) ? copy.per_connection : copy.per_request;
	}
	qsort(rates, count, sizeof(*rates), compare_rates);
	return (struct spread){ rates[0], rates[count / 2], rates[count - 1] };
}

/*
 * A whole rate that never varies is the work of each request, and needs no slack. What else the
 * rounds show may drift. A rare burst gets none, since a retry passes over it.
 */
static uint64_t choose_rate(struct spread spread)
{
	uint64_t rate = spread.most + (spread.most - spread.least);

	if (spread.least == spread.most && spread.most % RATE_UNIT == 0)
		return spread.most;
	rate = CLAMP(rate, with_slack(spread.middle, USUAL_SLACK),
		     with_slack(spread.middle, MOST_SLACK));
	return round_up(rate, rate < RATE_UNIT / 4 ? 1 : RATE_STEP);
}

void fit_raise(const struct session *session, struct budget *budget)
{
	uint64_t idle = idle_rate(session, budget);

	if (session->rounds->len == 1) {
		budget_widen(budget, session_round(session, 0));
		return;
	}
	budget->per_second =
		MAX(budget->per_second, round_up(with_slack(idle, USUAL_SLACK), 2 * RATE_STEP));
	if (budget_is_by_connection(budget)) {
		budget->per_connection =
			round_up(spread_of(session, budget, budget->per_second).most, RATE_UNIT);
		return;
	}

	/* What a short load's seconds allow must not stand in for a long one's requests. */
	uint64_t net = idle ? spread_of(session, budget, idle).middle : 0;
	uint64_t nearest = (net + RATE_UNIT / 2) / RATE_UNIT * RATE_UNIT;
	struct spread spread = spread_of(session, budget, budget->per_second);
	budget->per_request = spread.most <= nearest ? nearest : MAX(choose_rate(spread), nearest);
}

struct budget *fit_new(const struct session *session, const char *calls, bool by_connection)
{
	g_autofree char *text =
		g_strdup_printf(by_connection ? "%s<=0.001/connection" : "%s<=0", calls);
	struct budget *budget = budget_parse(text, NULL);

	if (!budget)
		return NULL;
	fit_raise(session, budget);
	/* A loop that accepts until none is left fails up to once for each, as timing has it. */
	if (by_connection && callset_sum(budget->set, session->trace->counts).failed)
		budget->per_connection = MAX(budget->per_connection, 2 * RATE_UNIT);
	return budget;
}

bool fit_is_dependable(const struct session *session, const struct budget *budget)
{
	uint64_t least = UINT64_MAX, most = 0;

	for (unsigned i = 0; i < session->rounds->len; i++) {
		const struct round *round = session_round(session, i);

		if (budget_is_by_connection(budget) && !round->connections)
			return false;
		least = MIN(least, budget_spent(budget, round));
		most = MAX(most, budget_spent(budget, round));
	}
	if (!least)
		return false;
	return budget_is_by_connection(budget) || 2 * least >= session_round(session, 0)->served ||
	       (least >= FEW_CALLS && most <= with_slack(least, MOST_SLACK)) ||
	       (least == most && !budget->per_second);
}
