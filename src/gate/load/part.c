#include "gate/load/part.h"

/* Each signal that a process handles or waits for ends one of these. */
static const char *const signal_calls[] = { "rt_sigreturn", "rt_sigtimedwait", NULL };

void part_want(struct sink *sink, bool from_log)
{
	server_want_arrivals(sink, from_log ? WANT_EVERY : WANT_SAMPLE | WANT_COUNT);
	sink_want(sink, "listen", WANT_COUNT);
	for (const char *const *call = signal_calls; *call; call++)
		sink_want(sink, *call, WANT_COUNT);
}

static uint64_t successes(const struct counts *all, const char *calls)
{
	g_autoptr(GPtrArray) counts = counts_sorted(all);
	g_autoptr(Callset) set = callset_new();
	uint64_t sum = 0;

	callset_add(set, calls, NULL);
	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];

		if (callset_has(set, count->call))
			sum += count->made - count->failed;
	}
	return sum;
}

static uint64_t count_signals(const struct counts *counts)
{
	/* It returns what the interrupted call did, which is often an error. */
	const struct count *handled = counts_find(counts, signal_calls[0]);

	return (handled ? handled->made : 0) + successes(counts, signal_calls[1]);
}

bool part_is_in_round(struct watch *watch, const struct round *round, const struct counts *during,
		      uint64_t incoming)
{
	bool others_served = incoming > round->connections;

	/*
	 * One read may bring many requests. But if another server took connections too, a few reads
	 * are more likely those of other clients, such as a health check.
	 */
	if (server_arrival(watch->server) == ARRIVAL_REQUEST)
		return !others_served || successes(during, "@read+@recv") >= round->served;
	if (!watch->session->commanded || !round->served)
		return false;
	return server_count_deliveries(watch->server) >= MIN(round->served, MOST_SAMPLES / 2) ||
	       (!others_served && count_signals(round->counts) == round->served);
}

/* One that listens is a server. Any other does its own work, and the user counted that. */
bool part_is_in_command(const struct trace *trace, enum arrival arrival)
{
	return arrival == ARRIVAL_REQUEST || !successes(trace->counts, "listen");
}

bool part_is_in_log(const struct trace *trace, enum arrival arrival, uint64_t served)
{
	uint64_t accepts = successes(trace->counts, "@accept"),
		 reads = successes(trace->counts, "@read+@recv");
	uint64_t answers = successes(trace->counts, "@write+@send+@sendfile");

	if (arrival == ARRIVAL_REQUEST)
		return true;
	/* strace was told to leave them out, so all that can be asked is a call a request. */
	if (trace_gap(trace, SIGHT_KINDS) && !reads && !answers)
		return counts_total(trace->counts) >= served;
	if (trace->launched)
		return part_is_in_command(trace, arrival) && answers >= served;
	/* A table, or a log made without -y, does not say what was read. */
	return arrival == ARRIVAL_UNTOLD && reads &&
	       (answers >= served || successes(trace->counts, "@recv") >= served ||
		(accepts && answers));
}
