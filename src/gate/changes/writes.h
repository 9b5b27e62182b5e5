/* The rule on changes to files. One that fails counts too: on another machine it would work. */
#pragma once
#include "gate/rules/event_rule.h"

extern const struct event_rule_ops writes_rule;
