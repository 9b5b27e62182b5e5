#include "gate/load/tracing.h"

#define SETTLE_POLL_US (10 * G_TIME_SPAN_MILLISECOND)
#define PAUSE_US (100 * G_TIME_SPAN_MILLISECOND)

/* A server with a timer is never quiet. */
#define MOST_SETTLE_TIMES 6
#define QUIET_BEFORE_LOAD_S 0.2
/* One that polls without a pause is always busy. */
#define BUSY_TIMEOUT_US (10 * G_TIME_SPAN_SECOND)

bool tracing_must_stop(void *data)
{
	struct tracing *tracing = data;

	if (!tracing->stopped && sigtimedwait(&tracing->signals, NULL, &(struct timespec){ 0 }) > 0)
		tracing->stopped = "a signal stopped the gate";
	if (!tracing->stopped && g_get_monotonic_time() >= tracing->deadline)
		tracing->stopped = "the timeout came";
	return tracing->stopped;
}

struct counts *tracing_counts(struct tracing *tracing)
{
	struct counts *counts = live_counts(tracing->live);

	if (counts_size(counts) > tracing->kinds)
		tracing->new_kind = g_get_monotonic_time();
	tracing->kinds = counts_size(counts);
	return counts;
}

void tracing_keep_sampling(struct tracing *tracing)
{
	if (tracing->expects_arrival && server_arrival(tracing->server) != ARRIVAL_REQUEST)
		live_resample(tracing->live);
}

bool tracing_pause(struct tracing *tracing)
{
	tracing_keep_sampling(tracing);
	return !live_wait(tracing->live, PAUSE_US) && !tracing_must_stop(tracing);
}

static bool is_busy(struct tracing *tracing)
{
	g_autoptr(GArray) pids = server_processes(tracing->server, tracing->live);

	return threads_are_busy(pids);
}

void tracing_settle(struct tracing *tracing, double seconds)
{
	int64_t quiet = seconds * G_TIME_SPAN_SECOND, start = g_get_monotonic_time(), last = start;

	for (uint64_t total = 0;
	     !live_wait(tracing->live, SETTLE_POLL_US) && !tracing_must_stop(tracing);) {
		g_autoptr(Counts) counts = tracing_counts(tracing);
		int64_t now = g_get_monotonic_time();

		/* On a crowded machine, a server with work to do may get no turn for a while. */
		if (counts_total(counts) != total || (now - last >= quiet && is_busy(tracing)))
			last = now;
		total = counts_total(counts);
		if (now - last >= quiet || now - start >= MOST_SETTLE_TIMES * quiet)
			return;
	}
}

void tracing_until_ready(struct tracing *tracing)
{
	int64_t end = g_get_monotonic_time() + BUSY_TIMEOUT_US;

	do
		tracing_settle(tracing, QUIET_BEFORE_LOAD_S);
	while (!tracing->subject->attach && !tracing->stopped && g_get_monotonic_time() < end &&
	       is_busy(tracing));
}

struct round tracing_open_round(struct tracing *tracing)
{
	if (!tracing->begun)
		tracing->listened = server_begin(tracing->server, tracing->live);
	tracing->begun = true;

	struct round round = { .counts = tracing_counts(tracing), .us = g_get_monotonic_time() };
	samples_start_round(tracing->session->samples);
	live_resample(tracing->live);
	return round;
}

void tracing_close_round(struct tracing *tracing, struct round *round)
{
	g_autoptr(Counts) before = round->counts, after = tracing_counts(tracing);

	round->counts = counts_since(after, before);
	round->us = g_get_monotonic_time() - round->us;
}

void round_fill_from_policy(const struct policy *policy, struct round *round)
{
	round->served = MAX(policy->served, 0);
	round->connections += callset_successes("@accept", round->counts);
}
