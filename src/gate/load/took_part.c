#include "gate/load/took_part.h"

void took_part_want(struct sink *sink, bool from_log)
{
	static const char *const counted[] = { "listen", "connect", "rt_sigreturn",
					       "rt_sigtimedwait" };

	server_want_arrivals(sink, from_log ? WANT_EVERY : WANT_SAMPLE | WANT_COUNT);
	for (size_t i = 0; i < G_N_ELEMENTS(counted); i++)
		sink_want(sink, counted[i], WANT_COUNT);
}

/* A handler returns what the interrupted call did, which is often an error. */
static uint64_t count_signals(const struct counts *counts)
{
	return callset_sum_entry("rt_sigreturn", counts).made +
	       callset_successes("rt_sigtimedwait", counts);
}

bool took_part_in_round(struct tracing *tracing, const struct round *round,
			const struct counts *during, uint64_t incoming)
{
	/* It may call other servers itself, such as its database. */
	bool others_served =
		incoming > round->connections + callset_sum_entry("connect", round->counts).made;

	/*
	 * One read may bring many requests. But if another server took connections too, a few reads
	 * are more likely those of other clients, such as a health check.
	 */
	if (server_arrival(tracing->server) == ARRIVAL_REQUEST)
		return !others_served || callset_successes("@read+@recv", during) >= round->served;
	if (!tracing->session->command_load || !round->served)
		return false;
	return server_count_deliveries(tracing->server) >= MIN(round->served, MOST_SAMPLES / 2) ||
	       (!others_served && count_signals(round->counts) == round->served);
}

/* One that listens is a server. Any other does its own work, and the user counted that. */
bool took_part_in_command(const struct trace *trace, enum arrival arrival)
{
	return arrival == ARRIVAL_REQUEST || !callset_successes("listen", trace->counts);
}

bool took_part_in_log(const struct trace *trace, enum arrival arrival, uint64_t served)
{
	uint64_t accepts = callset_successes("@accept", trace->counts),
		 reads = callset_successes("@read+@recv", trace->counts);
	uint64_t answers = callset_successes("@write+@send+@sendfile", trace->counts);

	if (arrival == ARRIVAL_REQUEST)
		return true;
	/* strace was told to leave them out, so all that can be asked is a call a request. */
	if (trace_gap(trace, SIGHT_KINDS) && !reads && !answers)
		return counts_total(trace->counts) >= served;
	/* A table does not say how it began, but an exec with no fork is a command's start. */
	if (callset_successes("@exec", trace->counts) &&
	    !callset_successes("@clone", trace->counts))
		return took_part_in_command(trace, arrival);
	if (trace->launched)
		return took_part_in_command(trace, arrival) && answers >= served;
	/* A table, or a log made without -y, does not say what was read. */
	return arrival == ARRIVAL_UNTOLD && reads &&
	       (answers >= served || callset_successes("@recv", trace->counts) >= served ||
		(accepts && answers));
}
