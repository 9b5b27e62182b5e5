/* One run of one program, and what came of it. */
#pragma once
#include "prog/core/prog.h"
#include "vm/transport/disks.h"
#include "watch/watch.h"
#include "wire/ack.h"
#include "wire/edges.h"
#include "wire/observation.h"

struct call_result {
	bool returned;
	bool interrupted;      /* it blocked, and got our signal; it may have succeeded even so */
	uint8_t broken_canary; /* the first of its expectation's that changed, from 1; or 0 */
	int64_t value;         /* -errno on failure */
	uint64_t canary_seen;  /* in place of that one */
	union wire_checked checked;
	uint32_t ticks;
	uint32_t first_edge, edge_count; /* in the job's edges */
	bool has_ack;                    /* the kernel's verdict on a netlink request is known */
	struct wire_ack ack;
};

/* What a watch read, once. */
struct hit {
	uint8_t call, watch;
	bool at_return;       /* of the function; else at its start */
	uint64_t subject;     /* the argument of the watch's first field */
	uint64_t absent;      /* a bit for each field whose chain met NULL or a bad pointer */
	uint32_t first_value; /* in the job's raw values; one follows for each field */
};

/* What a job is to tell of its guest once its last call is over; see wire/observation.h. */
struct observation {
	uint32_t size;      /* of the start of the data area, to be read back */
	const char *folder; /* to be listed in place of that, or NULL; borrowed */

	GByteArray *bytes; /* NULL until the guest has sent them */
	uint16_t touched, written;
};

struct job {
	struct prog *prog;
	enum wire_trace trace;
	int traced_call; /* or WIRE_EVERY_CALL */
	uint32_t patience_us;
	bool finds_races;                /* its results are to suggest holds */
	struct observation *observation; /* owned; or NULL */

	/* For whoever made the job: what gets its result, and anything that this needs. */
	const struct job_source *source;
	void *owner;

	bool finished, worker_died;
	bool has_grown; /* this and the times are as in struct wire_done */
	uint64_t ticks, idle_ticks, blocked_ticks;
	GArray *edges; /* NULL in a copy */
	/* Of every call, in order, if the job is traced at all. Both are NULL if there is none. */
	GArray *hits, *raw_values;
	GArray *comparisons;    /* of struct wire_comparison, from the traced call; or NULL */
	struct sent_disk *disk; /* the last that it sent, or NULL */
	size_t disk_call;

	uint32_t id; /* this, @lane and @ring_end belong to the lanes */
	unsigned lane;
	uint64_t ring_end;

	struct call_result results[]; /* one for each call */
};
typedef struct job Job;

/* Takes @prog. The job traces every call with @trace, and has no patience. */
struct job *job_new(struct prog *prog, enum wire_trace trace);
void job_free(struct job *job); /* accepts NULL */

/* Has the job observe its guest. The arguments are as in struct observation. */
void job_observe(struct job *job, uint32_t size, const char *folder);

/* A record of it: its program and results, without its edges and hits. */
struct job *job_copy(const struct job *job);

/* The first call without a result, of those that are not async if there is one; or -1. */
int job_running_call(const struct job *job);

/* Appends its program with each call's result as a comment, so that it is still a program. */
void job_print(const struct job *job, GString *out);

/* The same, with what @watches, those of its guest, read under each call. */
void job_print_watched(const struct job *job, const GPtrArray *watches, GString *out);

static inline const uint64_t *job_edges(const struct job *job, size_t call)
{
	return job->results[call].edge_count
		       ? &g_array_index(job->edges, uint64_t, job->results[call].first_edge)
		       : NULL;
}

/* One for each field of the hit's watch. */
static inline const uint64_t *job_raw_values(const struct job *job, const struct hit *hit)
{
	return &g_array_index(job->raw_values, uint64_t, hit->first_value);
}

/* The errno of a call that returned, or 0 if it succeeded. */
static inline int call_result_error(const struct call_result *result)
{
	return result->value < 0 && result->value >= -4095 ? -result->value : 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)
