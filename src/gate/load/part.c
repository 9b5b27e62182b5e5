#include "gate/load/part.h"

static uint64_t successes(const struct trace *trace, const char *calls)
{
	g_autoptr(GPtrArray) counts = counts_sorted(trace->counts);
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

/* One that listens is a server. Any other does its own work, and the user counted that. */
bool part_is_in_command(const struct trace *trace, enum arrival arrival)
{
	return arrival == ARRIVAL_REQUEST || !successes(trace, "listen");
}

bool part_is_in_log(const struct trace *trace, enum arrival arrival, uint64_t served)
{
	uint64_t accepts = successes(trace, "@accept"), reads = successes(trace, "@read+@recv");
	uint64_t answers = successes(trace, "@write+@send+@sendfile");

	if (arrival == ARRIVAL_REQUEST)
		return true;
	/* strace was told to leave them out, so all that can be asked is a call for each request.
	 */
	if (trace_gap(trace, SIGHT_KINDS) && !reads && !answers)
		return counts_total(trace->counts) >= served;
	if (trace->launched)
		return part_is_in_command(trace, arrival) && answers >= served;
	/* A table, or a log made without -y, does not say what was read. */
	return arrival == ARRIVAL_UNTOLD && reads &&
	       (answers >= served || successes(trace, "@recv") >= served || (accepts && answers));
}
