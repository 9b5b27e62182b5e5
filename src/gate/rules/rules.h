/* The rules that are settled by a session's counts and status alone. */
#pragma once
#include "gate/load/session.h"
#include "gate/output/verdict.h"

/* What these rules want of @call: its count, and samples if a failure would say what it was on. */
unsigned rules_want(const struct policy *policy, const char *call);

/* The allowlist, the denied calls and the budgets. */
void rules_judge_calls(const struct policy *policy, const struct session *session,
		       struct verdict *verdict);

/* Whether all that it did through io_uring was seen, and was epoll_ctl, as with libuv and so Node.
 */
bool rules_ring_only_polls(const struct session *session);

/* Makes @rule inconclusive if the run could have done more than that through io_uring. */
void rules_mind_io_uring(const struct session *session, struct rule *rule);

/* The same for any use of it, for a rule that is about epoll_ctl too. */
void rules_mind_any_io_uring(const struct session *session, struct rule *rule);

/* The same if a call with no name succeeded, which may have done anything. */
void rules_mind_unknown_calls(const struct session *session, struct rule *rule);

/* The same if strace would not have shown a call for which @turns_on holds, given @data. */
void rules_mind_left_out(const struct trace *trace, bool (*turns_on)(const void *, const char *),
			 const void *data, struct rule *rule);
