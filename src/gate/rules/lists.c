/* The rules "allow" and "deny", which go by the names of the calls that were made. */
#include "arch/arch.h"
#include "gate/rules/rule.h"
#include "gate/rules/unseen.h"

#include <inttypes.h>

static struct finding *add_call_finding(const struct policy *policy, const struct count *count,
					bool denied, struct rule *rule)
{
	const char *sibling = denied ? NULL : callset_sibling(policy->allowed, count->call);
	const char *denial = denied ? policy_denial_of(policy, count->call) : NULL;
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
	if (denial && !g_str_equal(denial, count->call))
		g_string_append_printf(text, "; the denial of %s covers it", denial);
	if (sibling)
		g_string_append_printf(text, "; its sibling %s is listed", sibling);
	return rule_add_finding(rule, fix, "%s", text->str);
}

static bool is_denied(const void *policy, const char *call)
{
	return policy_denies(policy, call);
}

static void report_list(const struct session *session, bool denied, struct verdict *verdict)
{
	const struct policy *policy = session->policy;
	const struct trace *trace = session->trace;
	struct rule *rule = verdict_add(verdict, denied ? "deny" : "allow");
	g_autoptr(GPtrArray) counts = counts_sorted(trace->counts);

	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];

		if ((denied ? policy_denies : policy_omits)(policy, count->call))
			samples_explain(session->samples, false, count,
					add_call_finding(policy, count, denied, rule));
	}
	if (rule->findings->len)
		rule_decide(rule, OUTCOME_FAIL, COUNTED("system call") " %s",
			    PLURAL(rule->findings->len),
			    denied ? "that the policy denies" : "outside the allowlist");
	rule_needs(rule, trace, SIGHT_CALLS | SIGHT_KINDS);
	/* Every allowlist omits some new call, so a table could pass none if this held for them. */
	if (denied)
		unseen_check_left_out(trace, is_denied, policy, rule);
	if (denied && policy_denies(policy, "epoll_ctl"))
		unseen_check_any_io_uring(session, rule);
	if (denied && policy_denial_in_io_uring(policy))
		unseen_check_io_uring(session, rule);
	rule_decide(rule, OUTCOME_PASS, "%s",
		    denied ? "no denied call was made" : "every call is on the allowlist");
}

static void report(G_GNUC_UNUSED void *state, const struct session *session,
		   struct verdict *verdict)
{
	if (session->policy->allowed)
		report_list(session, false, verdict);
	if (session->policy->denied)
		report_list(session, true, verdict);
}

static void *open_rule(const struct scope *scope, struct sink *sink)
{
	const struct policy *policy = scope->policy;

	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		if (policy_omits(policy, abi_name(slot)) || policy_denies(policy, abi_name(slot)))
			sink->wants[slot] |= WANT_COUNT | WANT_SAMPLE | WANT_STACK;
	if (policy_denial_in_io_uring(policy))
		unseen_want_io_uring(sink);
	return NULL;
}

static bool is_set(const struct policy *policy)
{
	return policy->allowed || policy->denied;
}

const struct rule_ops lists_rule = {
	.is_set = is_set,
	.can_fail = policy_forbids_a_call,
	.open = open_rule,
	.report = report,
};
