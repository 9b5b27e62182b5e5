#include "gate/record/record.h"

#include "base/text/printable.h"
#include "gate/record/edit.h"
#include "gate/record/fit.h"

#include <inttypes.h>

static void append_rate(const char *key, uint64_t rate, GString *out)
{
	g_autofree char *text = budget_rate_text(rate);

	g_string_append_printf(out, "    %s: %s\n", key, text);
}

static void append_budget(const struct budget *budget, GString *out)
{
	g_string_append_printf(out, "  - calls: \"%s\"\n", budget->calls);
	if (budget_is_by_connection(budget))
		append_rate("per_connection", budget->per_connection, out);
	else
		append_rate("per_request", budget->per_request, out);
	if (budget->per_second)
		append_rate("per_second", budget->per_second, out);
}

static void append_steady_counts(const struct session *session, GString *out)
{
	g_autoptr(GPtrArray) counts = counts_sorted(session_round(session, 0)->counts);
	bool any = false;

	for (unsigned i = 0; i < counts->len; i++) {
		const char *call = ((const struct count *)counts->pdata[i])->call;
		const char *family = callset_family_of(call);
		g_autofree char *zero = g_strconcat(call, "<=0", NULL);
		g_autoptr(Budget) budget = budget_parse(zero, NULL);

		if (budget)
			budget_widen(budget, session_round(session, 0));
		if (!budget || !budget->per_request || !fit_is_steady(session, budget) ||
		    !g_strcmp0(family, "open") || !g_strcmp0(family, "accept"))
			continue;
		if (!any)
			g_string_append(out,
					"# These were steady too, but may depend on the machine, "
					"which repeats cannot show:\n");
		any = true;

		g_autofree char *text = budget_text(budget);
		g_string_append_printf(out, "#  - \"%s\"\n", text);
	}
}

static void append_budgets(const struct session *session, const struct revision *revision,
			   GString *out)
{
	if (revision->budgets->len)
		g_string_append_printf(
			out,
			"\n# From %u rounds of %" PRIu64
			" requests to a warm server, with slack where they varied.\nbudgets:\n",
			session->rounds->len, session_round(session, 0)->served);
	for (unsigned i = 0; i < revision->budgets->len; i++)
		append_budget(revision->budgets->pdata[i], out);
	append_steady_counts(session, out);
	if (g_tree_nnodes(revision->load)) {
		g_string_append(
			out,
			g_tree_lookup(revision->load, "retries")
				? "\n# A server that is still warming up may go over a budget. The "
				  "load is then tried again.\nload:\n"
				: "\nload:\n");
		edit_append_pairs(revision->load, 2, out);
	}
}

static void append_list(const char *heading, const char *key, GTree *items, GString *out)
{
	if (!g_tree_nnodes(items))
		return;
	g_string_append_printf(out, "\n# %s\n%s:\n", heading, key);
	edit_append_items(items, 2, out);
}

static void append_origin(const struct subject *subject, GString *out)
{
	g_autofree char *words =
		subject->logs || !subject->attach
			? g_strjoinv(" ", subject->logs ? subject->logs : subject->command)
			: g_strdup("a running process, without its start and end");
	g_autofree char *line = printable_line(words);

	g_string_append_printf(out, "# Recorded by trapline from: %s\n", line);
}

char *record_policy(const struct recording *recording, const struct revision *revision)
{
	static const char *const headings[NEED_KINDS] = {
		"What the run wrote. A relative path starts from this file's folder.",
		"The daemons that it talked to. The gate cannot tell what it asks of them.",
		"What else it changed.",
	};
	GString *out = g_string_new(NULL);

	append_origin(recording->session->subject, out);
	g_string_append(out, "# Check a run with `trapline gate -p FILE`; widen it with `trapline "
			     "record --merge -o FILE`.\n");
	if (recording->presets) {
		g_autofree char *names = g_strjoinv(", ", (char **)recording->presets);

		g_string_append_printf(
			out, recording->presets[1] ? "\nextends: [%s]\n" : "\nextends: %s\n",
			names);
	}
	append_list("\"@name\" is a family of calls that do one job. Beside it are those that were "
		    "seen.",
		    "allow", revision->calls, out);
	for (int kind = 0; kind < NEED_KINDS; kind++)
		append_list(headings[kind], need_keys[kind], revision->allowances[kind], out);
	append_budgets(recording->session, revision, out);
	for (unsigned i = 0; i < revision->notes->len; i++)
		g_string_append_printf(out, "%s# %s\n", i ? "" : "\n",
				       (const char *)revision->notes->pdata[i]);
	if (recording->session->policy->expect_exit > 0)
		g_string_append_printf(out, "\nexpect_exit: %" PRId64 "\n",
				       recording->session->policy->expect_exit);
	return g_string_free(out, false);
}
