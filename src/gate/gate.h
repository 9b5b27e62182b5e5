/* Runs a program, or reads its log, and judges it by a policy. */
#pragma once
#include "gate/load/session.h"
#include "gate/output/verdict.h"

/*
 * Fails only for a bad log; whatever else goes wrong is a gap in the trace. The verdict borrows
 * from @result, which borrows @policy and @subject, and the caller frees the first two. For a
 * live subject, SIGINT and SIGTERM end the run, and stay blocked afterwards.
 */
struct verdict *gate_run(const struct policy *policy, const struct subject *subject,
			 struct session **result, GError **err);
