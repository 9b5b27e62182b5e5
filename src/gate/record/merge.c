#include "base/failure.h"
#include "gate/record/edit.h"
#include "gate/record/record.h"

/* Each edit moves what follows it, so the text is parsed again before the next. */
struct merger {
	GString *text;
	struct node *root; /* NULL once an edit has spoilt it */
};

static void parse_again(struct merger *merger)
{
	node_free(merger->root);
	merger->root = node_parse(merger->text->str, "", NULL);
}

static void add_items(struct merger *merger, const char *key, GTree *items)
{
	if (!merger->root || !g_tree_nnodes(items))
		return;
	edit_add_items(merger->text, merger->root, key, items);
	parse_again(merger);
}

static void add_text(struct merger *merger, const char *key, const char *text)
{
	g_autoptr(GTree) items = revision_items_new();

	g_tree_insert(items, revision_quote(text), g_strdup(""));
	add_items(merger, key, items);
}

static void set_rate(struct merger *merger, unsigned index, const char *key, uint64_t before,
		     uint64_t now)
{
	g_autofree char *rate = budget_rate_text(now);

	if (!merger->root || before == now)
		return;
	edit_set_key(merger->text, node_item(node_get(merger->root, "budgets"), index), key, rate);
	parse_again(merger);
}

static void raise_budget(struct merger *merger, unsigned index, const struct budget *before,
			 const struct budget *now)
{
	const struct node *node = node_item(node_get(merger->root, "budgets"), index);
	g_autofree char *text = budget_text(now), *quoted = revision_quote(text);

	if (node->text) {
		edit_replace(merger->text, node, quoted);
		parse_again(merger);
		return;
	}
	set_rate(merger, index, "per_request", before->per_request, now->per_request);
	set_rate(merger, index, "per_connection", before->per_connection, now->per_connection);
	set_rate(merger, index, "per_second", before->per_second, now->per_second);
}

/* The file's own budgets come after those of the policies that it extends. */
static bool raise_budgets(struct merger *merger, const struct policy *policy,
			  const struct revision *revision, GError **err)
{
	const struct node *list = node_get(merger->root, "budgets");
	unsigned inherited = policy->budgets->len - (list ? node_length(list) : 0);

	for (unsigned i = 0; merger->root && i < policy->budgets->len; i++) {
		const struct budget *raised = revision->raised->pdata[i];

		if (raised && i < inherited)
			return fail(err, FAILURE_INPUT,
				    "cannot widen the budget on %s, which is in a policy that this "
				    "one extends",
				    raised->calls);
		if (raised)
			raise_budget(merger, i - inherited, policy->budgets->pdata[i], raised);
	}
	return true;
}

static void set_load(struct merger *merger, GTree *pairs)
{
	if (merger->root && g_tree_nnodes(pairs) && !node_get(merger->root, "load")) {
		edit_add_map(merger->text, merger->root, "load", pairs);
		parse_again(merger);
		return;
	}
	for (GTreeNode *node = g_tree_node_first(pairs); merger->root && node;
	     node = g_tree_node_next(node)) {
		edit_set_key(merger->text, node_get(merger->root, "load"), g_tree_node_key(node),
			     g_tree_node_value(node));
		parse_again(merger);
	}
}

/* The edit is read back, since YAML has more layouts than we foresee. */
static bool check_result(const char *text, const struct recording *recording, GError **err)
{
	g_autoptr(Policy) policy = policy_new();
	g_autoptr(Revision) rest = policy_add_text(policy, text, recording->path, NULL)
					   ? revision_new(policy, recording)
					   : NULL;

	return (rest && !revision_is_needed(rest) && !rest->budgets->len) ||
	       fail(err, FAILURE_INPUT,
		    "cannot add to it as it is laid out; write its lists with an item a line");
}

char *record_merge(const char *text, const struct policy *policy, const struct recording *recording,
		   const struct revision *revision, GError **err)
{
	g_autoptr(GString) merged = g_string_new(text);
	struct merger merger = { merged, NULL };

	parse_again(&merger);

	bool raised = raise_budgets(&merger, policy, revision, err);
	for (char *const *preset = recording->presets; preset && *preset; preset++)
		add_text(&merger, "extends", *preset);
	add_items(&merger, "allow", revision->calls);
	for (int kind = 0; kind < NEED_KINDS; kind++)
		add_items(&merger, need_keys[kind], revision->allowances[kind]);
	for (unsigned i = 0; i < revision->budgets->len; i++) {
		g_autofree char *budget = budget_text(revision->budgets->pdata[i]);

		add_text(&merger, "budgets", budget);
	}
	set_load(&merger, revision->load);
	node_free(merger.root);
	if (raised && check_result(merged->str, recording, err))
		return g_string_free(g_steal_pointer(&merged), false);
	g_prefix_error(err, "%s: ", recording->path);
	return NULL;
}
