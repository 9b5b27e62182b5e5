/* The rule that holds the calls of a round of load to a budget. */
#pragma once
#include "gate/load/session.h"
#include "gate/output/verdict.h"

void budgets_judge(const struct budget *budget, const struct session *session,
		   struct verdict *verdict);
