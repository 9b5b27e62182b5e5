#include "gate/rules/rules.h"

#include "arch/arch.h"
#include "gate/rules/budgets.h"
#include "gate/rules/lists.h"

static bool is_io_uring(const char *call)
{
	return g_str_has_prefix(call, "io_uring_");
}

static bool is_budgeted(const struct policy *policy, const char *call)
{
	for (unsigned i = 0; i < policy->budgets->len; i++)
		if (callset_has(((struct budget *)policy->budgets->pdata[i])->set, call))
			return true;
	return false;
}

static bool is_judged(const struct policy *policy, const char *call)
{
	return policy_omits(policy, call) || policy_denies(policy, call) ||
	       (is_budgeted(policy, call) && !(call && counts_is_kernels_own(call)));
}

static bool needs_count(const struct policy *policy, const char *call)
{
	if (!call || !policy_has_rules(policy) || is_judged(policy, call))
		return true;
	if (is_io_uring(call))
		return policy->budgets->len || policy->deny_writes || policy->deny_changes ||
		       policy_denial_in_io_uring(policy);
	return policy->budgets->len && shape_find(call)->action == ACTION_ACCEPT;
}

unsigned rules_want(const struct policy *policy, const char *call)
{
	if (is_judged(policy, call))
		return WANT_COUNT | WANT_SAMPLE | WANT_STACK;
	return needs_count(policy, call) ? WANT_COUNT : 0;
}

static bool is_unknown(const char *call)
{
	return !abi_knows(call);
}

static const struct count *first_success(const struct session *session,
					 bool (*wanted)(const char *call))
{
	g_autoptr(GPtrArray) counts = counts_sorted(session->trace->counts);

	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];

		if (count->made > count->failed && wanted(count->call))
			return count;
	}
	return NULL;
}

bool rules_ring_only_polls(const struct session *session)
{
	const struct trace *trace = session->trace;
	const struct count *registered = counts_find(trace->counts, "io_uring_register");

	return trace->ring_epoll_ctl && !trace->ring_other && !session->had_polled_ring &&
	       !(registered && registered->made > registered->failed);
}

void rules_mind_io_uring(const struct session *session, struct rule *rule)
{
	if (!rules_ring_only_polls(session))
		rules_mind_any_io_uring(session, rule);
}

void rules_mind_any_io_uring(const struct session *session, struct rule *rule)
{
	const struct count *count = first_success(session, is_io_uring);
	g_autofree char *who = count ? finding_process(&count->first) : g_strdup("the process");

	if (count || session->had_io_uring)
		rule_decide(
			rule, OUTCOME_INCONCLUSIVE,
			"%s uses io_uring, whose work is done without system calls; turn that off "
			"for this run",
			who);
}

void rules_mind_unknown_calls(const struct session *session, struct rule *rule)
{
	const struct count *count = first_success(session, is_unknown);

	if (count)
		rule_decide(rule, OUTCOME_INCONCLUSIVE,
			    "%s succeeded, and is newer than this trapline, which cannot tell what "
			    "it did",
			    count->call);
}

void rules_mind_left_out(const struct trace *trace, bool (*turns_on)(const void *, const char *),
			 const void *data, struct rule *rule)
{
	char spare[ABI_NAME_SIZE];

	for (unsigned slot = 0; slot < SLOT_FAR; slot++) {
		const char *call = abi_spell(slot, abi_number(slot), spare);

		if (trace->left_out[slot] && !counts_is_kernels_own(call) && turns_on(data, call)) {
			rule_decide(rule, OUTCOME_INCONCLUSIVE, "%s may have gone uncounted: %s",
				    call, trace->left_out[slot]);
			return;
		}
	}
}

void rules_judge_calls(const struct policy *policy, const struct session *session,
		       struct verdict *verdict)
{
	if (policy->allowed)
		lists_judge(policy, session, false, verdict);
	if (policy->denied)
		lists_judge(policy, session, true, verdict);
	for (unsigned i = 0; i < policy->budgets->len; i++)
		budgets_judge(policy->budgets->pdata[i], session, verdict);
}
