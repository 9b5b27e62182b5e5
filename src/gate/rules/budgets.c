/* The rules "budget", which hold the calls made during a load to a ceiling for each request. */
#include "arch/arch.h"
#include "gate/rules/rule.h"
#include "gate/rules/unseen.h"

#include <inttypes.h>

static bool is_counted(const void *budget, const char *call)
{
	return callset_has(((const struct budget *)budget)->set, call) &&
	       !(call && counts_is_kernels_own(call));
}

static void explain_excess(const struct budget *budget, const struct session *session,
			   const struct round *round, struct rule *rule)
{
	g_autoptr(GPtrArray) members = g_ptr_array_new();
	g_autoptr(GPtrArray) counts = counts_sorted(round->counts);
	g_autoptr(GString) parts = g_string_new(NULL);
	const struct count *most = NULL;
	struct budget wider = *budget;

	for (unsigned i = 0; i < counts->len; i++) {
		const struct count *count = counts->pdata[i];

		if (!is_counted(budget, count->call))
			continue;
		g_string_append_printf(parts, "%s%s %" PRIu64, most ? ", " : "", count->call,
				       count->made);
		g_ptr_array_add(members, counts->pdata[i]);
		most = !most || count->made > most->made ? count : most;
	}
	budget_widen(&wider, round);

	g_autofree char *text = budget_text(&wider), *fix = finding_fix("budgets", text);
	g_autofree char *who = most && most->first.pid ? finding_process(&most->first) : NULL;
	struct finding *finding = rule_add_finding(rule, fix, "%s%s%s", parts->str,
						   who ? "; first by " : "", who ? who : "");
	for (unsigned i = 0; i < members->len; i++)
		samples_explain(session->samples, true, members->pdata[i], finding);
}

static void report_budget(const struct budget *budget, const struct session *session,
			  struct verdict *verdict)
{
	const struct round *round = session_round(session, 0);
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
	if (session->http_load || budget->per_connection)
		rule_needs(rule, session->trace, SIGHT_CALLS);
	if (!round->served)
		rule_decide(rule, OUTCOME_INCONCLUSIVE, "no request was served");
	if (budget->per_connection && !round->connections)
		rule_decide(rule, OUTCOME_INCONCLUSIVE, "no connection was seen to be accepted");
	if (spent > ceiling && !rule->summary) {
		rule_decide(rule, OUTCOME_FAIL,
			    "%s, which is %" PRIu64 " over the ceiling of %" PRIu64, sum->str,
			    spent - ceiling, ceiling);
		explain_excess(budget, session, round, rule);
	}
	rule_needs(rule, session->trace, SIGHT_CALLS);
	unseen_check_left_out(session->trace, is_counted, budget, rule);
	if (callset_has(budget->set, "epoll_ctl"))
		unseen_check_any_io_uring(session, rule);
	unseen_check_io_uring(session, rule);
	if (!spent)
		rule_decide(rule, OUTCOME_INCONCLUSIVE,
			    "none of these calls was seen, so the work may have moved to others; "
			    "budget a family such as @open, or `deny` what must never be called");
	rule_decide(rule, OUTCOME_PASS, "%s, within the ceiling of %" PRIu64, sum->str, ceiling);
}

static void report(G_GNUC_UNUSED void *state, const struct session *session,
		   struct verdict *verdict)
{
	for (unsigned i = 0; i < session->policy->budgets->len; i++)
		report_budget(session->policy->budgets->pdata[i], session, verdict);
}

static void *open_rule(const struct scope *scope, struct sink *sink)
{
	const GPtrArray *budgets = scope->policy->budgets;

	for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
		const char *call = abi_name(slot);

		for (unsigned i = 0; i < budgets->len; i++)
			if (is_counted(budgets->pdata[i], call))
				sink->wants[slot] |= WANT_COUNT | WANT_SAMPLE | WANT_STACK;
		if (shape_find(call)->action == ACTION_ACCEPT)
			sink->wants[slot] |= WANT_COUNT;
	}
	unseen_want_io_uring(sink);
	return NULL;
}

static bool is_set(const struct policy *policy)
{
	return policy->budgets->len;
}

const struct rule_ops budgets_rule = {
	.is_set = is_set,
	.open = open_rule,
	.report = report,
};
