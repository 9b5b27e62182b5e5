/* The rule on all that a run can change but files. It passes only what it knows to be harmless. */
#pragma once
#include "gate/rules/event_rule.h"

extern const struct event_rule_ops changes_rule;

/* Makes @rule inconclusive if the run did work that no event shows and no line allows. */
void changes_mind_unseen(const struct policy *policy, const struct session *session,
			 struct rule *rule);
