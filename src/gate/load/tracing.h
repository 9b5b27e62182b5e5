/*
 * A run that is being traced, and the steps that wait for it and count its calls. Each step ends
 * early at the timeout, or when a signal comes.
 */
#pragma once
#include "gate/load/session.h"
#include "gate/load/threads.h"

#include <signal.h>

struct tracing {
	const struct policy *policy;
	const struct subject *subject;
	struct session *session;
	struct server *server;
	struct live *live;
	sigset_t signals;
	int64_t deadline;
	const char *stopped; /* why the gate stopped early, or NULL */

	struct load_plan plan; /* it borrows the policy's, but may have more requests */
	int64_t sending_us;    /* how long those took last time */
	bool begun;            /* whether the load has begun */
	bool listened;         /* whether the server listened then */
	bool expects_arrival;  /* the load is the user's own, so samples must show that it comes */

	unsigned kinds;     /* how many different calls were made so far */
	int64_t new_kind;   /* when the latest of those first came */
	GArray *sleepers;   /* as they were before the attach, or NULL */
	int64_t last_timer; /* when all that are waited for will have woken */
};

bool tracing_must_stop(void *tracing);

/* The counts so far; the caller frees them. */
struct counts *tracing_counts(struct tracing *tracing);

/* Call it now and then, since other reads may use up the samples before a request comes. */
void tracing_keep_sampling(struct tracing *tracing);

/* Lets a moment pass. Returns false if the run is over. */
bool tracing_pause(struct tracing *tracing);

/* Waits until the server has been quiet for @seconds, or a few times as long. */
void tracing_settle(struct tracing *tracing, double seconds);

/* Waits until a server has finished with its start, or with the attach. */
void tracing_until_ready(struct tracing *tracing);

/* A round is what lies between these. Its counts are the caller's to free. */
struct round tracing_open_round(struct tracing *tracing);
void tracing_close_round(struct tracing *tracing, struct round *round);

/* Fills in the count of requests that the policy states, and the accepts that succeeded. */
void round_fill_from_policy(const struct policy *policy, struct round *round);
