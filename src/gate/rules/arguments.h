/* The rules on the values of arguments, and the denials that cover only some uses of a sibling. */
#pragma once
#include "gate/rules/event_rule.h"

extern const struct event_rule_ops arguments_rule;

/* The line that would allow @item, which a rule on arguments omits, denies or both. Caller frees.
 */
char *arguments_fix(const char *key, const char *item, bool omitted, bool denied);
