/* The rule on forbidden commands. A program is known by each name that it was reached by. */
#pragma once
#include "gate/rules/event_rule.h"

extern const struct event_rule_ops commands_rule;

/* What the policy knows of a command. */
enum standing {
	STANDING_UNKNOWN,
	STANDING_READS,      /* it is a described tool, in a form that only reads */
	STANDING_MAY_CHANGE, /* it is one in another form */
	STANDING_ALLOWED,    /* by allow_exec */
};

/* Call it for each event after its call. It keeps scope->standings. */
void commands_follow(const struct event_scope *scope, const struct event *event);

/* That of the program that made the call. */
enum standing commands_standing(const struct event_scope *scope, const struct event *event);
