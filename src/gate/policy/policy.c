#include "gate/policy/policy.h"

#include "base/failure.h"
#include "base/textfile.h"
#include "gate/yaml/builtin.h"

#include <string.h>

#define DEFAULT_SETTLE_S 0.5

/* Each list of a policy, with what frees its items. */
#define LIST(name, free)                                                                           \
	{                                                                                          \
		offsetof(struct policy, name), (GDestroyNotify)(free)                              \
	}
static const struct list {
	size_t offset;
	GDestroyNotify free;
} lists[] = {
	LIST(budgets, budget_free),       LIST(sources, source_free),
	LIST(deny_exec, exec_rule_free),  LIST(allow_exec, exec_rule_free),
	LIST(tools, tool_free),           LIST(runners, tool_free),
	LIST(paths[LIST_ALLOW], g_free),  LIST(paths[LIST_DENY], g_free),
	LIST(paths[LIST_EXCEPT], g_free), LIST(allow_writes, g_free),
	LIST(allow_changes, g_free),      LIST(allow_sockets, g_free),
	LIST(unchanged, g_free),          LIST(unchanged_units, g_free),
	LIST(optional_units, g_free),
};

struct policy *policy_new(void)
{
	g_autoptr(Node) known = builtin_parse(gate_tools);
	struct policy *policy = g_new(struct policy, 1);
	GError *err = NULL;

	*policy = (struct policy){
		.not_denied = callset_new(),
		.allowed_by_name = callset_new(),
		.served = POLICY_UNSET,
		.expect_exit = POLICY_UNSET,
		.settle = DEFAULT_SETTLE_S,
	};
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		values_init(&policy->values[kind], kind);
	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
		G_STRUCT_MEMBER(GPtrArray *, policy, lists[i].offset) =
			g_ptr_array_new_with_free_func(lists[i].free);
	if (tool_read_all(node_get(known, "tools"), false, policy->tools, &err))
		tool_read_all(node_get(known, "runners"), true, policy->runners, &err);
	g_assert_no_error(err);
	return policy;
}

void policy_free(struct policy *policy)
{
	if (!policy)
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
		g_ptr_array_unref(G_STRUCT_MEMBER(GPtrArray *, policy, lists[i].offset));
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		values_clear(&policy->values[kind]);
	callset_free(policy->allowed);
	callset_free(policy->denied);
	callset_free(policy->not_denied);
	callset_free(policy->allowed_by_name);
	plan_clear(&policy->load);
	g_free(policy);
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

bool policy_deny_exec(struct policy *policy, const char *rules, GError **err)
{
	return exec_rule_read(rules, PATTERN_FORBIDS, policy->deny_exec, err);
}

bool policy_allow_exec(struct policy *policy, const char *rules, GError **err)
{
	return exec_rule_read(rules, PATTERN_EXCUSES, policy->allow_exec, err);
}

static bool add_once(GPtrArray *list, const char *text)
{
	if (!g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL))
		g_ptr_array_add(list, g_strdup(text));
	return true;
}

static bool add_units(GPtrArray *list, const char *text, GError **err)
{
	g_auto(GStrv) units = pattern_units(text, err);

	for (char **unit = units; units && *unit; unit++)
		add_once(list, *unit);
	return units && (*units || fail(err, FAILURE_INPUT, "\"%s\" names no unit", text));
}

bool policy_list_path(void *list, const char *path, G_GNUC_UNUSED GError **err)
{
	g_autofree char *whole = g_canonicalize_filename(path, NULL);

	return add_once(*(GPtrArray **)list, whole);
}

bool policy_allow_write(struct policy *policy, const char *path, G_GNUC_UNUSED GError **err)
{
	g_ptr_array_add(policy->allow_writes, g_canonicalize_filename(path, NULL));
	return true;
}

bool policy_add_unchanged(struct policy *policy, const char *path, G_GNUC_UNUSED GError **err)
{
	return add_once(policy->unchanged, path);
}

bool policy_add_unit(struct policy *policy, const char *unit, GError **err)
{
	return add_units(policy->unchanged_units, unit, err);
}

bool policy_add_optional_unit(struct policy *policy, const char *unit, GError **err)
{
	return add_units(policy->optional_units, unit, err);
}

bool policy_judges_execs(const struct policy *policy)
{
	return policy->deny_tools || policy->deny_exec->len;
}

bool policy_judges_paths(const struct policy *policy)
{
	return policy->paths[LIST_ALLOW]->len || policy->paths[LIST_DENY]->len;
}

bool policy_compares_state(const struct policy *policy)
{
	return policy->unchanged->len || policy->unchanged_units->len ||
	       policy->optional_units->len || policy->unchanged_nftables;
}

bool policy_forbids_a_value(const struct policy *policy)
{
	for (int kind = 0; kind < VALUE_KINDS; kind++)
		if (values_can_fail(&policy->values[kind]))
			return true;
	return false;
}
