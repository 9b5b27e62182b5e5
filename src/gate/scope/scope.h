/*
 * What the rules know about the run so far: which processes and namespaces are its own, what it
 * inherited, and where its paths lead. It is learnt from events, once for all the rules.
 */
#pragma once
#include "gate/policy/policy.h"
#include "gate/scope/inherited.h"
#include "gate/scope/mounts.h"

/* What the policy knows about the command that a process runs. */
enum command_kind {
	COMMAND_UNKNOWN,
	COMMAND_READS,      /* a described tool, in a form that only reads */
	COMMAND_MAY_CHANGE, /* a described tool, in any other form */
	COMMAND_ALLOWED,    /* by allow_exec */
};

struct scope {
	const struct policy *policy;
	int owner; /* the gate, or the process that it attaches to; 0 for a log */
	struct links *links;
	bool escalated; /* the run ran a program with more privilege than the gate has */

	/* These are NULL unless scope_is_needed(). */
	struct owned *owned;
	struct mounts *mounts;
	struct inherited *inherited;
	GHashTable *commands; /* each process's enum command_kind, set by rules/commands.c */
};

/* Whether @policy has a rule that turns on what is the run's own. */
bool scope_is_needed(const struct policy *policy);

/* Takes a scope with only its policy and owner set. Adds the events that it needs to @sink. */
void scope_start(struct scope *scope, struct sink *sink);
void scope_clear(struct scope *scope);

/* Call both for each finished call: the first before the rules see its event, the second after. */
void scope_learn_caller(struct scope *scope, const struct event *event);
void scope_learn_result(struct scope *scope, const struct event *event);

/* The kind of command that made the call. */
enum command_kind scope_command(const struct scope *scope, const struct event *event);
