#include "guest/executor/remote.h"

#include "arch/guest.h"
#include "guest/executor/results.h"

#include <sys/param.h>

/* Gathering costs a tenth of the rate, so of the programs with no remote_cover, few do it. */
#define SAMPLE_ONE_IN 8

void remote_start(struct remote *remote, const struct caller *caller, struct wire_end *results,
		  uint64_t *kcov)
{
	*remote = (struct remote){ caller, results, kcov, .note.remote = true };
	arch_store_note(caller->note, remote->note.word);
}

static bool traces_edges(const struct wire_job *job)
{
	return job->trace == WIRE_TRACE_NEW || job->trace == WIRE_TRACE_FULL;
}

bool remote_needs_new_worker(const struct remote *remote, const struct wire_job *job)
{
	return remote->has_lost_handle && job->program.remote_cover && traces_edges(job);
}

void remote_begin(struct remote *remote, const struct wire_job *job)
{
	remote->has_lost_handle |= remote->kcov && job->trace == WIRE_TRACE_COMPARISONS;
	if (!traces_edges(job) || !job->program.call_count ||
	    (job->trace == WIRE_TRACE_NEW && !job->program.remote_cover && job->id % SAMPLE_ONE_IN))
		return;
	remote->note.job = job->id;
	remote->note.call = job->traced_call;
	remote->note.trace = job->trace;
	remote->last_call = job->program.call_count - 1;
	if (remote->kcov)
		wire_store(remote->kcov, 0);
	arch_store_note(remote->caller->note, remote->note.word);
}

/* Empties a buffer of KCOV's. */
static void send_pcs(struct remote *remote, uint64_t *kcov, unsigned call)
{
	size_t count = kcov ? MIN(wire_load(kcov), WIRE_KCOV_ENTRIES - 1) : 0;

	if (!count)
		return;
	struct wire_remote *out = results_reserve(remote->results, WIRE_REMOTE,
						  sizeof(*out) + count * sizeof(*out->pcs));
	out->job = remote->note.job;
	out->call = call;
	out->pc_count = count;
	for (size_t i = 0; i < count; i++)
		out->pcs[i] = kcov[1 + i];
	wire_store(kcov, 0);
	wire_publish(remote->results);
}

void remote_after_call(struct remote *remote, unsigned call)
{
	if (remote->note.trace && remote->note.call == WIRE_EVERY_CALL)
		send_pcs(remote, remote->kcov, call);
}

void remote_before_cleanup(struct remote *remote)
{
	if (remote->caller->kcov)
		wire_store(remote->caller->kcov, 0);
}

void remote_end(struct remote *remote)
{
	if (!remote->note.trace)
		return;
	remote->note.trace = WIRE_TRACE_NONE;
	if (remote->note.call == WIRE_EVERY_CALL)
		remote->note.call = remote->last_call;
	arch_store_note(remote->caller->note, remote->note.word);
	send_pcs(remote, remote->caller->kcov, remote->note.call);
	send_pcs(remote, remote->kcov, remote->note.call);
}
