/* The steps of a live session. Each ends early once the time is up, or a signal has come. */
#pragma once
#include "gate/load/session.h"

#include <signal.h>

struct watch {
	const struct policy *policy;
	const struct subject *subject;
	struct session *session;
	struct live *live;
	sigset_t signals;
	int64_t deadline;
	const char *stopped; /* why, once it is */
	int accepted[UINT16_MAX +
		     1]; /* connections that a traced process took, by their peer's port */
};

bool watch_must_stop(void *watch);

/* Each adds a round to the session. */
void watch_http_load(struct watch *watch);
void watch_load_command(struct watch *watch);

/* Adds a round of the calls since @before, with the count of requests that the policy states. */
void watch_add_stated_round(struct session *session, const struct policy *policy,
			    const struct counts *now, const struct counts *before);
