/* Widens a policy by editing its text, so that its comments and its layout stay. */
#include "base/failure.h"
#include "gate/record/record.h"

#include <string.h>

struct edit {
	size_t start, end;
	char *text;
};

struct merger {
	const char *text;
	const struct session *session;
	GArray *edits;
};

static size_t offset_of(const char *text, struct mark mark)
{
	const char *at = text;

	for (unsigned line = 0; line < mark.line && *at; line++)
		at += strcspn(at, "\n") + (strchr(at, '\n') != NULL);
	for (unsigned column = 0; column < mark.column && *at; column++)
		at = g_utf8_next_char(at);
	return at - text;
}

/* Takes @text, whose lines end in LF. */
static void add_edit(struct merger *merger, struct mark start, struct mark end, char *text)
{
	GString *fitted = g_string_new(text);
	struct edit edit = { offset_of(merger->text, start), offset_of(merger->text, end), NULL };

	g_free(text);
	if (!merger->text[edit.start] && !g_str_has_suffix(merger->text, "\n") &&
	    g_str_has_suffix(fitted->str, "\n"))
		g_string_prepend_c(fitted, '\n');
	if (strstr(merger->text, "\r\n"))
		g_string_replace(fitted, "\n", "\r\n", 0);
	edit.text = g_string_free(fitted, false);
	g_array_append_val(merger->edits, edit);
}

static void insert(struct merger *merger, struct mark at, char *text)
{
	add_edit(merger, at, at, text);
}

static char *in_a_row(GTree *entries)
{
	GString *row = g_string_new(NULL);

	for (GTreeNode *node = g_tree_node_first(entries); node; node = g_tree_node_next(node))
		g_string_append_printf(row, ", %s", (const char *)g_tree_node_key(node));
	return g_string_free(row, false);
}

static void widen_allowlist(struct merger *merger, const struct node *root, GTree *entries)
{
	const struct node *list = node_get(root, "allow");
	const struct node *last = list ? node_item(list, node_length(list) - 1) : NULL;
	g_autofree char *row = in_a_row(entries);
	g_autoptr(GString) block = g_string_new(list ? "" : "allow:\n");

	record_append_entries(entries, list ? list->start.column : 2, block);
	if (!list && root->flow)
		insert(merger, root->end, g_strdup_printf("allow: [%s], ", row + strlen(", ")));
	else if (!list)
		insert(merger, (struct mark){ UINT_MAX, 0 }, g_strdup(block->str));
	else if (list->kind == NODE_TEXT)
		add_edit(merger, list->start, list->end,
			 g_strdup_printf("[\"%s\"%s]", list->text, row));
	else if (list->flow)
		insert(merger, last->end, g_strdup(row));
	else
		insert(merger, (struct mark){ last->end.line + 1, 0 }, g_strdup(block->str));
}

static void widen_budget(struct merger *merger, const struct node *node)
{
	g_autoptr(Budget) budget = budget_read(node, NULL);
	struct budget before = *budget;

	for (unsigned i = 0; i < merger->session->rounds->len; i++)
		budget_widen(budget, &g_array_index(merger->session->rounds, struct round, i));
	if (!memcmp(&before, budget, sizeof(before)))
		return;

	bool by_request = budget->per_request != before.per_request;
	const struct node *rate = node_get(node, by_request ? "per_request" : "per_connection");
	g_autofree char *text = budget_text(budget);
	if (rate)
		add_edit(merger, rate->start, rate->end,
			 budget_rate_text(by_request ? budget->per_request
						     : budget->per_connection));
	else if (node->kind == NODE_TEXT)
		add_edit(merger, node->start, node->end, g_strdup_printf("\"%s\"", text));
}

static int compare_edits(const void *a, const void *b)
{
	size_t first = ((const struct edit *)a)->start, second = ((const struct edit *)b)->start;

	return (first < second) - (first > second);
}

static char *apply_edits(struct merger *merger)
{
	GString *text = g_string_new(merger->text);

	g_array_sort(merger->edits, compare_edits);
	for (unsigned i = 0; i < merger->edits->len; i++) {
		struct edit *edit = &g_array_index(merger->edits, struct edit, i);

		g_string_erase(text, edit->start, edit->end - edit->start);
		g_string_insert(text, edit->start, edit->text);
		g_free(edit->text);
	}
	return g_string_free(text, false);
}

/* The edit is read back, since YAML has more layouts than we foresee. */
static bool check_result(const char *text, const char *path, const struct session *session,
			 GError **err)
{
	g_autoptr(Policy) policy = policy_new();
	bool read = policy_add_text(policy, text, path, NULL);
	g_autoptr(GTree) missing = record_entries(session->trace->counts, policy);

	if (!read || g_tree_nnodes(missing))
		return fail(err, FAILURE_INPUT,
			    "%s: cannot add to it as it is laid out; write `allow:` with an item a "
			    "line",
			    path);
	g_autoptr(GPtrArray) counts = counts_sorted(session->trace->counts);
	for (unsigned i = 0; i < counts->len; i++)
		if (policy_denies(policy, ((const struct count *)counts->pdata[i])->call))
			return fail(
				err, FAILURE_INPUT,
				"%s: it denies %s, which this run made; --merge lifts no denial",
				path, ((const struct count *)counts->pdata[i])->call);
	for (unsigned i = 0; i < policy->budgets->len * session->rounds->len; i++) {
		const struct budget *budget = policy->budgets->pdata[i / session->rounds->len];
		const struct round *round =
			&g_array_index(session->rounds, struct round, i % session->rounds->len);

		if (round->served && budget_spent(budget, round) > budget_ceiling(budget, round))
			return fail(
				err, FAILURE_INPUT,
				"%s: cannot widen the budget on %s; is it in a policy that this "
				"one extends?",
				path, budget->calls);
	}
	return true;
}

char *record_merge(const char *text, const char *path, const struct session *session, GError **err)
{
	g_autoptr(Policy) old = policy_new();
	g_autoptr(Node) root =
		policy_add_text(old, text, path, err) ? node_parse(text, path, err) : NULL;

	if (!root)
		return NULL;

	g_autoptr(GArray) edits = g_array_new(false, false, sizeof(struct edit));
	g_autoptr(GTree) entries = record_entries(session->trace->counts, old);
	struct merger merger = { text, session, edits };
	const struct node *budgets = node_get(root, "budgets");
	if (g_tree_nnodes(entries))
		widen_allowlist(&merger, root, entries);
	for (unsigned i = 0; budgets && i < node_length(budgets); i++)
		widen_budget(&merger, node_item(budgets, i));

	g_autofree char *merged = apply_edits(&merger);
	return check_result(merged, path, session, err) ? g_steal_pointer(&merged) : NULL;
}
