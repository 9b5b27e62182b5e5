/* The rules that are settled by events, as those come. gate.c has the table of them. */
#pragma once
#include "gate/changes/inherited.h"
#include "gate/changes/links.h"
#include "gate/changes/mounts.h"
#include "gate/load/session.h"
#include "gate/output/verdict.h"

/* What they share. It outlives them. */
struct event_scope {
	const struct policy *policy;
	struct links *links;
	int owner; /* the gate, or the process that it attaches to; 0 for a log */
	/* These are NULL unless the policy denies writes, changes or paths. */
	struct owned *owned;
	struct mounts *mounts;
	struct inherited *inherited;
	GHashTable *standings; /* by process: what the policy knows of the command that it runs */
};

struct event_rule_ops {
	/* NULL if the policy has no such rule. Adds the events that it needs to @sink. */
	void *(*open)(const struct event_scope *scope, struct sink *sink);
	/*
	 * Whether @event is forbidden. It gets the events that other rules asked for too. Under
	 * --block it is first asked before the call, with @after false, and then keeps nothing.
	 */
	bool (*judge)(void *rule, const struct event *event, bool after);
	void (*report)(void *rule, const struct session *session, struct verdict *verdict);
	void (*close)(void *rule);
};
