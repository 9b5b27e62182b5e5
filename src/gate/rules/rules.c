#include "gate/rules/rules.h"

#include "abi/calls.h"

#include <inttypes.h>
#include <string.h>

static bool is_io_uring(const char *call)
{
	return g_str_has_prefix(call, "io_uring_");
}

bool rules_count(const struct policy *policy, const char *call)
{
	if (!call || !policy_has_rules(policy) || policy_omits(policy, call) ||
	    policy_denies(policy, call))
		return true;
	for (unsigned i = 0; i < policy->budgets->len; i++)
		if (callset_has(((struct budget *)policy->budgets->pdata[i])->set, call) ||
		    shape_find(call)->action == ACTION_ACCEPT)
			return true;
	return (policy->budgets->len || policy->deny_writes || policy->deny_changes) &&
	       is_io_uring(call);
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

void rules_mind_io_uring(const struct session *session, struct rule *rule)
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

static void add_call_finding(const struct policy *policy, const struct count *count, bool denied,
			     struct rule *rule)
{
	const char *sibling = denied ? NULL : callset_sibling(policy->allowed, count->call);
	g_autofree char *family = g_strconcat("@", callset_family_of(count->call), NULL);
	g_autofree char *fix =
		finding_fix(denied ? "deny_except" : "allow", sibling ? family : count->call);
	g_autofree char *who = finding_process(&count->first);
	g_autoptr(GString) text = g_string_new(count->call);
	uint32_t number;

	if (abi_read_number(count->call, &number))
		g_string_append_printf(text, " (number %" PRId32 ")", (int32_t)number);
	g_string_append_printf(text, ": " COUNTED("call") "%s", PLURAL(count->made),
			       policy->block && count->failed == count->made ? ", blocked" : "");
	if (count->first.pid || *count->first.name)
		g_string_append_printf(text, ", first by %s", who);
	if (sibling)
		g_string_append_printf(text, "; its sibling %s is listed", sibling);
	rule_add_finding(rule, fix, "%s", text->str);
}

static void judge_list(const struct policy *policy, const struct trace *trace, bool denied,
		       struct verdict *verdict)
{
	struct rule *rule = verdict_add(verdict, denied ? "deny" : "allow");
	g_autoptr(GPtrArray) counts = counts_sorted(trace->counts);

	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];

		if ((denied ? policy_denies : policy_omits)(policy, count->call))
			add_call_finding(policy, count, denied, rule);
	}
	if (rule->findings->len)
		rule_decide(rule, OUTCOME_FAIL, COUNTED("system call") " %s",
			    PLURAL(rule->findings->len),
			    denied ? "that the policy denies" : "outside the allowlist");
	rule_needs(rule, trace, SIGHT_CALLS | SIGHT_KINDS);
	rule_decide(rule, OUTCOME_PASS, "%s",
		    denied ? "no denied call was made" : "every call is on the allowlist");
}

static void explain_excess(const struct budget *budget, const struct round *round,
			   struct rule *rule)
{
	g_autoptr(GPtrArray) counts = counts_sorted(round->counts);
	g_autoptr(GString) parts = g_string_new(NULL);
	const struct count *most = NULL;
	struct budget wider = *budget;

	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];

		if (!callset_has(budget->set, count->call) || counts_is_kernels_own(count->call))
			continue;
		g_string_append_printf(parts, "%s%s %" PRIu64, most ? ", " : "", count->call,
				       count->made);
		most = !most || count->made > most->made ? count : most;
	}
	budget_widen(&wider, round);

	g_autofree char *text = budget_text(&wider), *fix = finding_fix("budgets", text);
	g_autofree char *who = most && most->first.pid ? finding_process(&most->first) : NULL;
	rule_add_finding(rule, fix, "%s%s%s", parts->str, who ? "; first by " : "", who ? who : "");
}

static void judge_budget(const struct budget *budget, const struct session *session,
			 struct verdict *verdict)
{
	const struct round *round = &g_array_index(session->rounds, struct round, 0);
	uint64_t spent = budget_spent(budget, round), ceiling = budget_ceiling(budget, round);
	g_autofree char *text = budget_text(budget);
	struct rule *rule = verdict_add(verdict, "budget %s", text);
	g_autoptr(GString) sum = g_string_new(NULL);

	g_string_printf(sum, COUNTED("call") " for " COUNTED("served request"), PLURAL(spent),
			PLURAL(round->served));
	if (budget->per_connection)
		g_string_append_printf(sum, " on " COUNTED("connection"),
				       PLURAL(round->connections));
	/* Lost events may have been accepts, which would make the ceiling too low. */
	if (session->loaded || budget->per_connection)
		rule_needs(rule, session->trace, SIGHT_CALLS);
	if (!round->served)
		rule_decide(rule, OUTCOME_INCONCLUSIVE, "no request was served");
	if (budget->per_connection && !round->connections)
		rule_decide(rule, OUTCOME_INCONCLUSIVE, "no connection was seen to be accepted");
	if (spent > ceiling && !rule->summary) {
		rule_decide(rule, OUTCOME_FAIL,
			    "%s, which is %" PRIu64 " over the ceiling of %" PRIu64, sum->str,
			    spent - ceiling, ceiling);
		explain_excess(budget, round, rule);
	}
	rule_needs(rule, session->trace, SIGHT_CALLS);
	rules_mind_io_uring(session, rule);
	if (!spent)
		rule_decide(rule, OUTCOME_INCONCLUSIVE,
			    "none of these calls was seen, so the work may have moved to others; "
			    "budget a family such as @open, or `deny` what must never be called");
	rule_decide(rule, OUTCOME_PASS, "%s, within the ceiling of %" PRIu64, sum->str, ceiling);
}

void rules_judge_calls(const struct policy *policy, const struct session *session,
		       struct verdict *verdict)
{
	if (policy->allowed)
		judge_list(policy, session->trace, false, verdict);
	if (policy->denied)
		judge_list(policy, session->trace, true, verdict);
	for (unsigned i = 0; i < policy->budgets->len; i++)
		judge_budget(policy->budgets->pdata[i], session, verdict);
}
