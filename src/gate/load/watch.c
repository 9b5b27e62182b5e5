#include "gate/load/watch.h"

#include "gate/rules/samples.h"

#define SETTLE_POLL_US (10 * G_TIME_SPAN_MILLISECOND)
#define PAUSE_US (100 * G_TIME_SPAN_MILLISECOND)

/* A server with a timer is never quiet. */
#define SETTLE_PATIENCE 6
#define QUIET_BEFORE_LOAD_S 0.2
/* One that polls without a pause is always busy. */
#define BUSY_PATIENCE_US (10 * G_TIME_SPAN_SECOND)

bool watch_must_stop(void *data)
{
	struct watch *watch = data;

	if (!watch->stopped && sigtimedwait(&watch->signals, NULL, &(struct timespec){ 0 }) > 0)
		watch->stopped = "a signal stopped the gate";
	if (!watch->stopped && g_get_monotonic_time() >= watch->deadline)
		watch->stopped = "the timeout came";
	return watch->stopped;
}

struct counts *watch_counts(struct watch *watch)
{
	struct counts *counts = live_counts(watch->live);

	if (counts_size(counts) > watch->kinds)
		watch->new_kind = g_get_monotonic_time();
	watch->kinds = counts_size(counts);
	return counts;
}

void watch_keep_sampling(struct watch *watch)
{
	if (watch->expects_arrival && server_arrival(watch->server) != ARRIVAL_REQUEST)
		live_resample(watch->live);
}

bool watch_pause(struct watch *watch)
{
	watch_keep_sampling(watch);
	return !live_wait(watch->live, PAUSE_US) && !watch_must_stop(watch);
}

static bool is_busy(struct watch *watch)
{
	g_autoptr(GArray) pids = server_processes(watch->server, watch->live);

	return threads_are_busy(pids);
}

void watch_settle(struct watch *watch, double seconds)
{
	int64_t quiet = seconds * G_TIME_SPAN_SECOND, start = g_get_monotonic_time(), last = start;

	for (uint64_t total = 0;
	     !live_wait(watch->live, SETTLE_POLL_US) && !watch_must_stop(watch);) {
		g_autoptr(Counts) counts = watch_counts(watch);
		int64_t now = g_get_monotonic_time();

		/* On a crowded machine, a server with work to do may get no turn for a while. */
		if (counts_total(counts) != total || (now - last >= quiet && is_busy(watch)))
			last = now;
		total = counts_total(counts);
		if (now - last >= quiet || now - start >= SETTLE_PATIENCE * quiet)
			return;
	}
}

void watch_until_ready(struct watch *watch)
{
	int64_t end = g_get_monotonic_time() + BUSY_PATIENCE_US;

	do
		watch_settle(watch, QUIET_BEFORE_LOAD_S);
	while (!watch->subject->attach && !watch->stopped && g_get_monotonic_time() < end &&
	       is_busy(watch));
}

struct round watch_open_round(struct watch *watch)
{
	if (!watch->begun)
		watch->listened = server_begin(watch->server, watch->live);
	watch->begun = true;

	struct round round = { .counts = watch_counts(watch), .us = g_get_monotonic_time() };
	samples_start_round(watch->session->samples, watch->session->rounds->len);
	live_resample(watch->live);
	return round;
}

void watch_close_round(struct watch *watch, struct round *round)
{
	g_autoptr(Counts) before = round->counts, after = watch_counts(watch);

	round->counts = counts_since(after, before);
	round->us = g_get_monotonic_time() - round->us;
}

void watch_state_round(const struct policy *policy, struct round *round)
{
	g_autoptr(GPtrArray) counts = counts_sorted(round->counts);

	round->served = MAX(policy->served, 0);
	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];

		if (shape_find(count->call)->action == ACTION_ACCEPT)
			round->connections += count->made - count->failed;
	}
}
