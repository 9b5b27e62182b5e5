#include "gate/rules/rules.h"

#include "gate/rules/rule.h"

extern const struct rule_ops run_rule, lists_rule, budgets_rule, arguments_rule, paths_rule,
	commands_rule, writes_rule, changes_rule, unchanged_rule, source_rule;

/* In the order of the verdict. Beside each are its keys, which policy/policy_file.c reads. */
static const struct rule_ops *const table[] = {
	&run_rule,       /* load, expect_exit */
	&lists_rule,     /* allow, deny */
	&budgets_rule,   /* budgets */
	&arguments_rule, /* socket_families, ioctls, clone_flags; it also adds to "deny" */
	&paths_rule,     /* paths */
	&commands_rule,  /* deny_exec, deny_tools; the next two use what it learns */
	&writes_rule,    /* deny_writes */
	&changes_rule,   /* deny_changes */
	&unchanged_rule, /* unchanged, and the keys that begin with that */
	&source_rule,    /* source */
};
#define ROWS G_N_ELEMENTS(table)

struct rules {
	struct scope scope;
	bool active[ROWS];
	void *states[ROWS];
};

static bool applies(const struct rule_ops *ops, const struct policy *policy)
{
	return !ops->is_set || ops->is_set(policy);
}

bool rules_any(const struct policy *policy)
{
	for (size_t i = 0; i < ROWS; i++)
		if (table[i]->is_set && table[i]->is_set(policy))
			return true;
	return false;
}

bool rules_can_fail(const struct policy *policy)
{
	for (size_t i = 0; i < ROWS; i++)
		if (applies(table[i], policy) &&
		    (!table[i]->can_fail || table[i]->can_fail(policy)))
			return true;
	return false;
}

static void open_rules(struct rules *rules, bool with_events, struct sink *sink)
{
	for (size_t i = 0; i < ROWS; i++) {
		const struct rule_ops *ops = table[i];

		if (with_events != (ops->judge != NULL) || !applies(ops, rules->scope.policy))
			continue;
		rules->active[i] = true;
		if (ops->open)
			rules->states[i] = ops->open(&rules->scope, sink);
	}
}

struct rules *rules_new(const struct policy *policy, int owner, struct sink *sink)
{
	struct rules *rules = g_new0(struct rules, 1);

	rules->scope = (struct scope){ .policy = policy, .owner = owner };
	/* Reading the machine's state may be slow, and the scope must be fresh when the run begins.
	 */
	open_rules(rules, false, sink);
	scope_start(&rules->scope, sink);
	open_rules(rules, true, sink);
	return rules;
}

void rules_free(struct rules *rules)
{
	for (size_t i = 0; i < ROWS; i++)
		if (rules->states[i])
			table[i]->close(rules->states[i]);
	scope_clear(&rules->scope);
	g_free(rules);
}

static bool judge(struct rules *rules, const struct event *event, bool after)
{
	bool forbidden = false;

	for (size_t i = 0; i < ROWS; i++)
		if (rules->active[i] && table[i]->judge)
			forbidden |= table[i]->judge(rules->states[i], event, after);
	return forbidden;
}

void rules_notice(struct rules *rules, const struct event *event)
{
	scope_learn_caller(&rules->scope, event);
	judge(rules, event, true);
	scope_learn_result(&rules->scope, event);
}

bool rules_refuses(struct rules *rules, const char *call, const struct event *event)
{
	const struct policy *policy = rules->scope.policy;

	return (call && (policy_omits(policy, call) || policy_denies(policy, call))) ||
	       (event && judge(rules, event, false));
}

struct verdict *rules_report(struct rules *rules, const struct session *session)
{
	struct verdict *verdict = verdict_new(session->trace);

	verdict->only_counts = !rules_any(session->policy);
	for (size_t i = 0; i < ROWS; i++)
		if (rules->active[i])
			table[i]->report(rules->states[i], session, verdict);
	return verdict;
}
