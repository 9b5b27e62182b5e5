/* An event with its effect, as rules/changes.c hands it to the files of this folder. */
#pragma once
#include "gate/calls/effects.h"
#include "gate/output/offences.h"
#include "gate/policy/allowances.h"
#include "gate/scope/scope.h"

struct judgement {
	const struct scope *scope;
	const struct event *event;
	const struct effect *effect;
	struct offences *offences; /* NULL before the call, when nothing may be kept */
	bool only_reads;           /* the caller is a described tool in a form that does */
};

/*
 * An offence, or NULL before the call or if the policy allows @change, which is as an entry of
 * allow_changes.
 */
struct offence *judgement_offence(const struct judgement *judgement, const char *change,
				  const char *what);

/* Reports one, which is unsure with REACH_UNKNOWN. True if it is forbidden. */
bool judgement_give(const struct judgement *judgement, enum reach reach, const char *change,
		    const char *format, ...) G_GNUC_PRINTF(4, 5);

/* The same for an @operation that is no more than its effect says. */
bool judgement_by_table(const struct judgement *judgement, const struct operation *operation);
