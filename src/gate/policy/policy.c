#include "gate/policy/policy.h"

#include "base/failure.h"
#include "base/textfile.h"
#include "gate/policy/builtin.h"

#include <string.h>

#define DEFAULT_SETTLE_S 0.5

static void free_exec_rule(void *data)
{
	struct exec_rule *rule = data;

	g_free(rule->program);
	g_strfreev(rule->verbs);
	g_free(rule);
}

struct policy *policy_new(void)
{
	g_autoptr(Node) known = builtin_parse(gate_tools);
	struct policy *policy = g_new(struct policy, 1);
	GError *err = NULL;

	*policy = (struct policy){
		.not_denied = callset_new(),
		.budgets = g_ptr_array_new_with_free_func((GDestroyNotify)budget_free),
		.deny_exec = g_ptr_array_new_with_free_func(free_exec_rule),
		.allow_exec = g_ptr_array_new_with_free_func(free_exec_rule),
		.tools = g_ptr_array_new_with_free_func((GDestroyNotify)tool_free),
		.runners = g_ptr_array_new_with_free_func((GDestroyNotify)tool_free),
		.allow_writes = g_ptr_array_new_with_free_func(g_free),
		.allow_changes = g_ptr_array_new_with_free_func(g_free),
		.allow_sockets = g_ptr_array_new_with_free_func(g_free),
		.optional_units = g_ptr_array_new_with_free_func(g_free),
		.unchanged = g_ptr_array_new_with_free_func(g_free),
		.unchanged_units = g_ptr_array_new_with_free_func(g_free),
		.sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
		.served = POLICY_UNSET,
		.expect_exit = POLICY_UNSET,
		.settle = DEFAULT_SETTLE_S,
	};
	if (tool_read_all(node_get(known, "tools"), false, policy->tools, &err))
		tool_read_all(node_get(known, "runners"), true, policy->runners, &err);
	g_assert_no_error(err);
	return policy;
}

void policy_free(struct policy *policy)
{
	if (!policy)
		return;

	GPtrArray *lists[] = { policy->budgets,       policy->deny_exec,
			       policy->allow_exec,    policy->tools,
			       policy->runners,       policy->allow_writes,
			       policy->unchanged,     policy->unchanged_units,
			       policy->sources,       policy->allow_changes,
			       policy->allow_sockets, policy->optional_units };
	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
		g_ptr_array_unref(lists[i]);
	callset_free(policy->allowed);
	callset_free(policy->denied);
	callset_free(policy->not_denied);
	plan_clear(&policy->load);
	g_free(policy);
}

static bool add_calls(struct callset **set, const char *calls, GError **err)
{
	if (!*set)
		*set = callset_new();
	return callset_add(*set, calls, err);
}

bool policy_allow(struct policy *policy, const char *calls, GError **err)
{
	return add_calls(&policy->allowed, calls, err);
}

bool policy_deny(struct policy *policy, const char *calls, GError **err)
{
	return add_calls(&policy->denied, calls, err);
}

bool policy_allow_file(struct policy *policy, const char *path, GError **err)
{
	g_autofree char *text = textfile_read(path, POLICY_LARGEST, err);
	g_auto(GStrv) lines = text ? g_strsplit_set(text, "\n", -1) : NULL;
	bool any = false;

	for (size_t i = 0; lines && lines[i]; i++) {
		*strchrnul(lines[i], '#') = '\0';
		if (!*g_strstrip(lines[i]))
			continue;
		if (!policy_allow(policy, lines[i], err)) {
			g_prefix_error(err, "%s:%zu: ", path, i + 1);
			return false;
		}
		any = true;
	}
	return text && (any || fail(err, FAILURE_INPUT,
				    "%s: the allowlist is empty; write one call a line", path));
}

bool policy_add_budget(struct policy *policy, const char *text, GError **err)
{
	struct budget *budget = budget_parse(text, err);

	if (budget)
		g_ptr_array_add(policy->budgets, budget);
	return budget;
}

static bool add_exec_rule(GPtrArray *rules, const char *text, GError **err)
{
	g_autoptr(GRegex) gaps = g_regex_new("\\s+", G_REGEX_RAW, 0, NULL);
	g_autofree char *plain = g_regex_replace_literal(gaps, text, -1, 0, " ", 0, NULL);
	g_auto(GStrv) parts = g_strsplit(g_strstrip(plain), " ", 2);
	g_auto(GStrv) verbs = parts[0] && parts[1] ? g_strsplit(parts[1], "|", -1) : NULL;
	bool good = parts[0] && !strchr(parts[0], '|');

	for (char **verb = verbs; verb && *verb; verb++)
		good &= *g_strstrip(*verb) != '\0';
	if (!good)
		return fail(err, FAILURE_INPUT,
			    "\"%s\" is not a program and its verbs, such as 'nft add|delete'",
			    text);

	struct exec_rule *rule = g_new(struct exec_rule, 1);
	*rule = (struct exec_rule){ g_path_get_basename(parts[0]), g_steal_pointer(&verbs) };
	g_ptr_array_add(rules, rule);
	return true;
}

/* In 'systemctl stop,start' the last word may be a program or a verb, so both are denied. */
bool policy_deny_exec(struct policy *policy, const char *rules, GError **err)
{
	g_auto(GStrv) items = g_strsplit(rules, ",", -1);
	const char *with_verbs = NULL;

	for (char **item = items; *item; item++) {
		bool lone = !strchr(g_strstrip(*item), ' ');
		g_autofree char *longer =
			lone && with_verbs ? g_strconcat(with_verbs, "|", *item, NULL) : NULL;

		if ((!longer || !strchr(*item, '|')) &&
		    !add_exec_rule(policy->deny_exec, *item, err))
			return false;
		if (longer && !add_exec_rule(policy->deny_exec, longer, err))
			return false;
		with_verbs = lone ? with_verbs : *item;
	}
	return true;
}

bool policy_allow_exec(struct policy *policy, const char *rule, GError **err)
{
	return add_exec_rule(policy->allow_exec, rule, err);
}

bool policy_allow_write(struct policy *policy, const char *path, G_GNUC_UNUSED GError **err)
{
	g_ptr_array_add(policy->allow_writes, g_canonicalize_filename(path, NULL));
	return true;
}

bool policy_watch_path(struct policy *policy, const char *path, G_GNUC_UNUSED GError **err)
{
	g_ptr_array_add(policy->unchanged, g_strdup(path));
	return true;
}

bool policy_watch_unit(struct policy *policy, const char *unit, G_GNUC_UNUSED GError **err)
{
	g_ptr_array_add(policy->unchanged_units, g_strdup(unit));
	return true;
}

bool policy_watch_optional_unit(struct policy *policy, const char *unit, G_GNUC_UNUSED GError **err)
{
	g_ptr_array_add(policy->optional_units, g_strdup(unit));
	return true;
}

bool policy_omits(const struct policy *policy, const char *call)
{
	return policy->allowed && !callset_has(policy->allowed, call) &&
	       !(call && counts_is_kernels_own(call));
}

bool policy_denies(const struct policy *policy, const char *call)
{
	return callset_has(policy->denied, call) && !callset_has(policy->not_denied, call) &&
	       !(call && counts_is_kernels_own(call));
}

bool policy_judges_execs(const struct policy *policy)
{
	return policy->deny_tools || policy->deny_exec->len;
}

bool policy_has_rules(const struct policy *policy)
{
	return policy->allowed || policy->denied || policy->budgets->len ||
	       policy_judges_execs(policy) || policy->deny_writes || policy->deny_changes ||
	       policy->optional_units->len || policy->unchanged->len ||
	       policy->unchanged_units->len || policy->unchanged_nftables || policy->sources->len;
}
