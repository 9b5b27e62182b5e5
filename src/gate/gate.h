/* Holds a program to a policy. */
#pragma once
#include "gate/load/session.h"
#include "gate/output/verdict.h"

/* Fails only for a bad log. The verdict borrows from @session, and the caller frees both. */
struct verdict *gate_run(const struct policy *policy, const struct subject *subject,
			 struct session **session, GError **err);
