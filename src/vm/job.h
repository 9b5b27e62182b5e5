/* One run of one program, and what came of it. */
#pragma once
#include "prog/prog.h"
#include "wire/edges.h"

struct call_result {
	bool returned;
	bool interrupted;      /* it blocked, and was cut short */
	uint8_t broken_canary; /* the first of its expectation's that changed, from 1; or 0 */
	int64_t value;         /* -errno on failure */
	uint64_t canary_seen;  /* in place of that one */
	uint32_t ticks;
	uint32_t first_edge, edge_count; /* in the job's edges */
};

struct job {
	struct prog *prog;
	enum wire_trace trace;
	int traced_call; /* or WIRE_EVERY_CALL */
	uint32_t patience_us;
	int purpose; /* this and @owner are for whoever made the job */
	void *owner;

	bool worker_died;
	uint64_t ticks, idle_ticks, blocked_ticks; /* as in struct wire_done */
	GArray *edges;

	uint32_t id; /* this and @ring_end belong to the lanes */
	uint64_t ring_end;

	struct call_result results[]; /* one for each call */
};
typedef struct job Job;

/* Takes @prog. The job traces every call with @trace, and has no patience. */
struct job *job_new(struct prog *prog, enum wire_trace trace);
void job_free(struct job *job); /* accepts NULL */

static inline const uint64_t *job_edges(const struct job *job, size_t call)
{
	return job->results[call].edge_count
		       ? &g_array_index(job->edges, uint64_t, job->results[call].first_edge)
		       : NULL;
}

/* The errno of a call that returned, or 0 if it succeeded. */
static inline int call_result_error(const struct call_result *result)
{
	return result->value < 0 && result->value >= -4095 ? -result->value : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)
