/* The rule on forbidden commands. A program is known by each name that it was reached by. */
#pragma once
#include "gate/changes/links.h"
#include "gate/output/offences.h"
#include "gate/policy/policy.h"

/* Whether @event, an exec, is forbidden. It is added to @offences, unless that is NULL. */
bool commands_judge(const struct policy *policy, const struct links *links,
		    const struct event *event, struct offences *offences);
