/* The difference between a policy and a recording, a line for each entry. */
#include "base/text/printable.h"
#include "gate/record/fit.h"
#include "gate/record/names.h"
#include "gate/record/record.h"

static G_GNUC_PRINTF(2, 3) void add_line(GString *out, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	g_autofree char *bytes = g_strdup_vprintf(format, values), *line = printable_line(bytes);
	va_end(values);
	g_string_append_printf(out, "%s\n", line);
}

static void add_items(GString *out, char sign, const char *key, GTree *items)
{
	for (GTreeNode *node = g_tree_node_first(items); node; node = g_tree_node_next(node)) {
		const char *comment = g_tree_node_value(node);

		add_line(out, "%c %s: %s%s%s", sign, key, (const char *)g_tree_node_key(node),
			 *comment ? "  # " : "", comment);
	}
}

static void add_move(GString *out, const struct budget *before, const struct budget *now,
		     const char *remark)
{
	g_autofree char *old = budget_text(before), *new = budget_text(now);

	add_line(out, "~ budgets: \"%s\" -> \"%s\"%s", old, new, remark);
}

char *record_gains(const struct policy *policy, const struct recording *recording,
		   const struct revision *revision)
{
	GString *out = g_string_new(NULL);

	for (char *const *preset = recording->presets; preset && *preset; preset++)
		add_line(out, "+ extends: %s", *preset);
	add_items(out, '+', "allow", revision->calls);
	for (int kind = 0; kind < NEED_KINDS; kind++)
		add_items(out, '+', need_keys[kind], revision->allowances[kind]);
	for (unsigned i = 0; i < revision->raised->len; i++)
		if (revision->raised->pdata[i])
			add_move(out, policy->budgets->pdata[i], revision->raised->pdata[i], "");
	for (unsigned i = 0; i < revision->budgets->len; i++) {
		g_autofree char *text = budget_text(revision->budgets->pdata[i]);

		add_line(out, "+ budgets: \"%s\"", text);
	}
	for (GTreeNode *node = g_tree_node_first(revision->load); node;
	     node = g_tree_node_next(node))
		add_line(out, "+ load: {%s: %s}", (const char *)g_tree_node_key(node),
			 (const char *)g_tree_node_value(node));
	return g_string_free(out, false);
}

/* The family of @call if the policy allows all of it, else the call. */
static char *entry_for(const struct policy *policy, const char *call)
{
	g_autofree char *family = g_strconcat("@", callset_family_of(call), NULL);
	g_autoptr(Callset) set = callset_new();
	bool whole = callset_add(set, family, NULL);
	g_autoptr(GPtrArray) members = callset_names(set);

	for (unsigned i = 0; i < members->len; i++)
		whole &= callset_has(policy->allowed, members->pdata[i]);
	return revision_quote(whole ? family : call);
}

static void add_unused_calls(const struct policy *policy, const struct session *session,
			     GString *out)
{
	g_autoptr(GPtrArray) names = callset_names(policy->allowed);
	g_autoptr(GTree) unused = revision_items_new();

	for (unsigned i = 0; i < names->len; i++)
		g_tree_insert(unused, entry_for(policy, names->pdata[i]), g_strdup(""));
	for (unsigned i = 0; i < names->len; i++) {
		const struct count *count = counts_find(session->trace->counts, names->pdata[i]);
		g_autofree char *entry = entry_for(policy, names->pdata[i]);

		if ((count && count->made) || revision_is_incidental(session, names->pdata[i]))
			g_tree_remove(unused, entry);
	}
	add_items(out, '-', "allow", unused);
}

static void add_unused_allowances(const struct policy *policy, const struct recording *recording,
				  enum need_kind kind, GString *out)
{
	const GPtrArray *entries = needs_entries(policy, kind);
	g_autoptr(GTree) unused = revision_items_new();

	for (unsigned i = 0; i < entries->len; i++) {
		const char *entry = entries->pdata[i];
		g_autofree char *near =
			*entry == '/' ? names_relate(entry, recording->path) : g_strdup(entry);

		if (!needs_use(recording->needs, kind, entry))
			g_tree_insert(unused, revision_quote(near), g_strdup(""));
	}
	add_items(out, '-', need_keys[kind], unused);
}

static void add_loose_budget(const struct session *session, const struct budget *budget,
			     GString *out)
{
	g_autoptr(Budget) fitted = fit_new(session, budget->calls, budget_is_by_connection(budget));
	g_autofree char *text = budget_text(budget);
	const struct round *round = session_round(session, 0);

	if (!budget_spent(budget, round))
		add_line(out, "- budgets: \"%s\"  # none of these calls was seen", text);
	else if (!fit_is_exceeded(session, budget) &&
		 (fitted->per_request < budget->per_request ||
		  (budget_is_by_connection(budget) &&
		   fitted->per_connection < budget->per_connection)))
		add_move(out, budget, fitted, "  # would do");
}

char *record_surplus(const struct policy *policy, const struct recording *recording)
{
	const struct session *session = recording->session;
	GString *out = g_string_new(NULL);

	if (policy->allowed && !callset_has(policy->allowed, NULL))
		add_unused_calls(policy, session, out);
	for (int kind = 0; kind < NEED_KINDS; kind++)
		add_unused_allowances(policy, recording, kind, out);
	for (unsigned i = 0; session_round(session, 0)->served && i < policy->budgets->len; i++)
		add_loose_budget(session, policy->budgets->pdata[i], out);
	return g_string_free(out, false);
}
