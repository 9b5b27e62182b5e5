/* The rules on the run itself. */
#pragma once
#include "gate/load/session.h"
#include "gate/output/verdict.h"

/* Whether it could see, served anything and ended well: the rules "trace", "load" and "exit". */
void rules_judge_run(const struct policy *policy, const struct subject *subject,
		     const struct session *session, struct verdict *verdict);
