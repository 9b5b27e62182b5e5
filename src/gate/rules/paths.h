/* The rule on the paths that calls may name. A path is judged by where it leads. */
#pragma once
#include "gate/rules/event_rule.h"

extern const struct event_rule_ops paths_rule;
