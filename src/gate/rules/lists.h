/* The rules "allow" and "deny", which go by the names of the calls that were made. */
#pragma once
#include "gate/load/session.h"
#include "gate/output/verdict.h"

/* Adds the rule on the @denied calls, or else that on the allowlist. */
void lists_judge(const struct policy *policy, const struct session *session, bool denied,
		 struct verdict *verdict);
