#include "gate/calls/siblings.h"

#include "gate/yaml/builtin.h"

#include <stdlib.h>

struct table {
	struct node *root;
	GHashTable *by_call;
};

static void add_matches(GArray *matches, const struct node *list, bool as_mask, bool as_value)
{
	for (unsigned i = 0; list && i < node_length(list); i++) {
		uint64_t number = 0;
		bool known = condition_read_value(node_item(list, i)->text, &number);

		g_assert(known);
		condition_add_match(matches, as_mask ? number : UINT32_MAX, as_value ? number : 0);
	}
}

static struct condition *read_condition(const struct node *row, const char *call)
{
	const struct node *argument = node_get(row, "argument"), *null = node_get(row, "null");
	struct condition *condition =
		condition_new(call, argument ? strtoul(argument->text, NULL, 10) : 0);

	add_matches(condition->refused, node_get(row, "with"), true, true);
	add_matches(condition->refused, node_get(row, "without"), true, false);
	add_matches(condition->refused, node_get(row, "is"), false, true);
	if (null)
		condition_add_match(g_str_equal(null->text, "true") ? condition->refused
								    : condition->only,
				    CONDITION_POINTER, 0);
	return condition;
}

static void add_siblings(struct table *table, const struct node *row, const struct node *covered)
{
	const struct node *calls = node_get(row, "calls"), *when = node_get(row, "when");

	for (unsigned i = 0; covered && i < node_length(covered); i++) {
		char *call = node_item(covered, i)->text;
		GArray *siblings = g_hash_table_lookup(table->by_call, call);

		if (!siblings) {
			siblings = g_array_new(false, false, sizeof(struct sibling));
			g_hash_table_insert(table->by_call, call, siblings);
		}
		for (unsigned j = 0; j < node_length(calls); j++) {
			struct sibling sibling = { call, node_item(calls, j)->text,
						   when ? when->text : NULL,
						   when ? read_condition(row, call) : NULL };

			if (!g_str_equal(call, sibling.of))
				g_array_append_val(siblings, sibling);
		}
	}
}

static void *read_table(G_GNUC_UNUSED void *unused)
{
	struct table *table = g_new(struct table, 1);

	*table = (struct table){ builtin_parse(gate_siblings),
				 g_hash_table_new(g_str_hash, g_str_equal) };

	const struct node *rows = node_get(table->root, "siblings");
	for (unsigned i = 0; i < node_length(rows); i++) {
		const struct node *row = node_item(rows, i);

		if (!node_get(row, "when"))
			add_siblings(table, row, node_get(row, "calls"));
		add_siblings(table, row, node_get(row, "also"));
	}
	return table;
}

static const struct table *the_table(void)
{
	static GOnce once = G_ONCE_INIT;

	return g_once(&once, read_table, NULL);
}

const GArray *siblings_of(const char *call)
{
	static const GArray none;

	return (call ? g_hash_table_lookup(the_table()->by_call, call) : NULL) ?: &none;
}

bool siblings_in_io_uring(const char *call)
{
	return node_has(node_get(the_table()->root, "io_uring"), call);
}
