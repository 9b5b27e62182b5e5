/* Gathers a job's remote coverage, which wire/shared.h explains, with the plugin or with KCOV. */
#pragma once
#include "guest/executor/call.h"

struct remote {
	const struct caller *caller; /* the worker's own */
	struct wire_end *results;
	uint64_t *kcov; /* the buffer of the remote handles, which all workers share; or NULL */
	bool has_lost_handle; /* the kernel takes it from a thread that traces comparisons */
	union wire_note note; /* of the job; with WIRE_TRACE_NONE if nothing is being gathered */
	uint8_t last_call;
};

/* Ends what a worker that died may have begun. */
void remote_start(struct remote *remote, const struct caller *caller, struct wire_end *results,
		  uint64_t *kcov);

/* Whether only a new worker could see all of the job's coverage. */
bool remote_needs_new_worker(const struct remote *remote, const struct wire_job *job);

/* In this order, for each job. */
void remote_begin(struct remote *remote, const struct wire_job *job);
void remote_after_call(struct remote *remote, unsigned call);
void remote_before_cleanup(struct remote *remote);
void remote_end(struct remote *remote);
