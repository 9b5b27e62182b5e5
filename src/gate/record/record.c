#include "gate/record/record.h"

#include "base/order.h"
#include "base/printable.h"
#include "gate/output/verdict.h"

#include <inttypes.h>
#include <string.h>

#define COMMENT_COLUMN 22

GTree *record_entries(const struct counts *counts, const struct policy *known)
{
	GTree *entries = g_tree_new_full(order_keys, NULL, g_free, g_free);
	g_autoptr(GPtrArray) all = counts_sorted(counts);

	for (unsigned i = 0; i < all->len; i++) {
		const char *call = ((const struct count *)all->pdata[i])->call;
		const char *family = callset_family_of(call);

		if (counts_is_kernels_own(call) || (known && callset_has(known->allowed, call)))
			continue;

		char *entry = family ? g_strdup_printf("\"@%s\"", family) : g_strdup(call);
		const char *others = g_tree_lookup(entries, entry);
		g_tree_insert(entries, entry,
			      others ? g_strconcat(others, ", ", call, NULL)
				     : g_strdup(family ? call : ""));
	}
	return entries;
}

void record_append_entries(GTree *entries, int indent, GString *out)
{
	for (GTreeNode *node = g_tree_node_first(entries); node; node = g_tree_node_next(node)) {
		const char *entry = g_tree_node_key(node), *comment = g_tree_node_value(node);

		if (*comment)
			g_string_append_printf(out, "%*s- %-*s # %s\n", indent, "",
					       COMMENT_COLUMN - 5, entry, comment);
		else
			g_string_append_printf(out, "%*s- %s\n", indent, "", entry);
	}
}

static const struct round *round_at(const struct session *session, unsigned index)
{
	return &g_array_index(session->rounds, struct round, index);
}

/* Whether every round spent as much on @budget as the first, for as many requests. */
static bool is_steady(const struct session *session, const struct budget *budget)
{
	const struct round *first = round_at(session, 0);

	for (unsigned i = 1; i < session->rounds->len; i++) {
		const struct round *round = round_at(session, i);

		if (budget_spent(budget, round) != budget_spent(budget, first) ||
		    round->served != first->served || round->connections != first->connections)
			return false;
	}
	return session->rounds->len > 1;
}

/* The narrowest budget on @calls that every round keeps. */
static struct budget *fit_budget(const struct session *session, const char *calls,
				 bool by_connection)
{
	g_autofree char *text =
		g_strdup_printf(by_connection ? "%s<=0.001/connection" : "%s<=0", calls);
	struct budget *budget = budget_parse(text, NULL);

	for (unsigned i = 0; budget && i < session->rounds->len; i++)
		budget_widen(budget, round_at(session, i));
	return budget;
}

static void append_budget(const struct session *session, const char *family, bool by_connection,
			  GString *kept, GString *notes)
{
	const struct round *first = round_at(session, 0);
	g_autoptr(Budget) budget = fit_budget(session, family, by_connection && first->connections);
	g_autofree char *rate = budget_rate_text(budget->per_connection + budget->per_request);
	const char *unit = budget->per_connection ? "connection" : "request";

	if (!budget_spent(budget, first))
		return;
	if (by_connection && session->shared_accepts)
		g_string_append_printf(
			notes, "# %s has no budget: several processes race for each connection.\n",
			family);
	else if (is_steady(session, budget))
		g_string_append_printf(kept, "  - calls: \"%s\"\n    per_%s: %s\n", family, unit,
				       rate);
	else
		g_string_append_printf(
			notes, "# %s has no budget: it %s. It came to at most %s a %s.\n", family,
			session->rounds->len > 1 ? "varied between repeats of the load"
						 : "was measured only once",
			rate, unit);
}

static void append_steady_counts(const struct session *session, GString *out)
{
	g_autoptr(GPtrArray) counts = counts_sorted(round_at(session, 0)->counts);
	bool any = false;

	for (unsigned i = 0; i < counts->len; i++) {
		const char *call = ((const struct count *)counts->pdata[i])->call;
		const char *family = callset_family_of(call);
		g_autoptr(Budget) budget = fit_budget(session, call, false);

		if (!budget || !budget->per_request || !is_steady(session, budget) ||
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

static void append_budgets(const struct session *session, GString *out)
{
	g_autoptr(GString) kept = g_string_new(NULL), notes = g_string_new(NULL);

	append_budget(session, "@open", false, kept, notes);
	append_budget(session, "@accept", true, kept, notes);
	g_string_append_c(out, '\n');
	if (kept->len)
		g_string_append_printf(out,
				       "# These were the same in %u repeats of " COUNTED(
					       "request") ".\nbudgets:\n%s",
				       session->rounds->len, PLURAL(round_at(session, 0)->served),
				       kept->str);
	append_steady_counts(session, out);
	g_string_append(out, notes->str);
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

char *record_policy(const struct policy *asked, const struct subject *subject,
		    const struct session *session)
{
	g_autoptr(GTree) entries = record_entries(session->trace->counts, NULL);
	GString *out = g_string_new(NULL);

	append_origin(subject, out);
	g_string_append(
		out,
		"# Check a run with `trapline gate -p FILE`; widen it with `trapline record "
		"--merge -o FILE`.\n\n"
		"# \"@name\" is a family of calls that do one job. Beside it are those that were "
		"seen.\nallow:\n");
	record_append_entries(entries, 2, out);
	if (round_at(session, 0)->served)
		append_budgets(session, out);
	if (asked->expect_exit > 0)
		g_string_append_printf(out, "\nexpect_exit: %" PRId64 "\n", asked->expect_exit);
	return g_string_free(out, false);
}
