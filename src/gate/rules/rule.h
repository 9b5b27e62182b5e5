/* What a rule implements. Each rule is one file of this folder, and one row in rules.c. */
#pragma once
#include "gate/load/session.h"
#include "gate/output/offences.h"
#include "gate/scope/scope.h"

struct rule_ops {
	/* Whether @policy has this rule. If it is NULL, every run is held to the rule. */
	bool (*is_set)(const struct policy *policy);
	/* Whether a run could break it, given its exceptions. If it is NULL, one always can. */
	bool (*can_fail)(const struct policy *policy);
	/*
	 * Adds the counts and events that the rule needs to @sink, and returns its state, or NULL
	 * if it keeps none. @scope outlives that state, and is started only for a rule with
	 * judge().
	 */
	void *(*open)(const struct scope *scope, struct sink *sink); /* or NULL */
	void (*close)(void *state);                                  /* only if there is a state */
	/*
	 * Whether @event is forbidden; NULL for a rule that needs no events. It also gets those
	 * that other rules asked for. Under --block it is first asked before the call, with @after
	 * false, and must then record nothing.
	 */
	bool (*judge)(void *state, const struct event *event, bool after);
	/* Adds its results to @verdict, once the run is over. */
	void (*report)(void *state, const struct session *session, struct verdict *verdict);
};
