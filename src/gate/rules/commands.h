/* The rule on forbidden commands. A program is known by each name that it was reached by. */
#pragma once
#include "gate/output/offences.h"
#include "gate/rules/event_rule.h"

extern const struct event_rule_ops commands_rule;

/* Whether @event, an exec, is forbidden. It is added to @offences, unless that is NULL. */
bool commands_judge(const struct policy *policy, const struct links *links,
		    const struct event *event, struct offences *offences);
