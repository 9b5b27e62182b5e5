#include "report/html/graph.h"

#include "base/order.h"

#include <string.h>

#define EQUALS " = "

static void clear_field(void *data)
{
	struct graph_field *field = data;

	g_free(field->text);
	g_free(field->name);
}

static void free_node(void *data)
{
	struct graph_node *node = data;

	for (size_t i = 0; i < GRAPH_MOST_FIELDS; i++)
		g_free(node->values[i]);
	g_free(node->text);
	g_free(node);
}

struct graph *graph_new(void)
{
	struct graph *graph = g_new0(struct graph, 1);

	graph->fields = g_array_new(false, false, sizeof(struct graph_field));
	g_array_set_clear_func(graph->fields, clear_field);
	graph->nodes = g_ptr_array_new();
	graph->arrows = g_array_new(false, false, sizeof(struct graph_arrow));
	graph->by_signal = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_node);
	return graph;
}

void graph_free(struct graph *graph)
{
	g_array_unref(graph->fields);
	g_ptr_array_unref(graph->nodes);
	g_array_unref(graph->arrows);
	g_hash_table_unref(graph->by_signal);
	g_free(graph);
}

/* NULL if it is new, and there is no room. */
static struct graph_node *node_for(struct graph *graph, uint64_t signal, unsigned program)
{
	struct graph_node *node = g_hash_table_lookup(graph->by_signal, &signal);

	if (node || graph->nodes->len == GRAPH_MOST_NODES)
		return node;
	node = g_new(struct graph_node, 1);
	*node = (struct graph_node){ .signal = signal, .program = program, .layer = GRAPH_APART };
	g_ptr_array_add(graph->nodes, node);
	g_hash_table_insert(graph->by_signal, &node->signal, node);
	return node;
}

static void set_value(struct graph *graph, struct graph_node *node, const char *field,
		      const char *value)
{
	size_t i = 0;

	while (i < graph->fields->len && !g_str_equal(graph_field(graph, i)->text, field))
		i++;
	if (i == GRAPH_MOST_FIELDS || node->values[i])
		return;
	if (i == graph->fields->len)
		g_array_append_vals(graph->fields, &(struct graph_field){ .text = g_strdup(field) },
				    1);
	node->values[i] = g_strdup(value);
}

static bool add_tuple(struct graph *graph, const struct store_state *state, unsigned program)
{
	struct graph_node *node = node_for(graph, state->signal, program);
	g_auto(GStrv) lines = g_strsplit(state->text, "\n", 0);

	if (!node || node->text)
		return node;
	node->text = g_strchomp(g_strdup(state->text));
	node->program = program;
	graph->first = graph->first ?: node;
	for (char **line = lines; *line; line++) {
		g_auto(GStrv) sides = g_strsplit(*line, EQUALS, 2);

		if (sides[0])
			set_value(graph, node, sides[0], sides[1] ?: "");
	}
	return true;
}

/* The program that takes a step reaches both its ends. */
static bool add_step(struct graph *graph, const struct store_state *state, unsigned program)
{
	struct graph_arrow arrow = { .program = program };

	if (graph->arrows->len == GRAPH_MOST_ARROWS ||
	    !(arrow.from = node_for(graph, state->from, program)) ||
	    !(arrow.to = node_for(graph, state->to, program)))
		return false;
	g_array_append_val(graph->arrows, arrow);
	return true;
}

void graph_add(struct graph *graph, const struct store_state *state, unsigned program)
{
	if (!(state->kind == STATE_TUPLE ? add_tuple : add_step)(graph, state, program))
		graph->cut = true;
}

/* The last member of an expression, without its casts and its mask. */
static char *last_member(const char *text)
{
	const char *end = text + strcspn(text, "&"), *start;

	while (end > text && strchr(" )", end[-1]))
		end--;
	for (start = end; start > text && (g_ascii_isalnum(start[-1]) || strchr("_[]", start[-1]));)
		start--;
	return start < end ? g_strndup(start, end - start) : g_strdup(text);
}

static void describe_fields(struct graph *graph)
{
	g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < graph->fields->len; i++)
		g_ptr_array_add(members, last_member(graph_field(graph, i)->text));
	for (size_t i = 0; i < graph->fields->len; i++) {
		struct graph_field *field = graph_field(graph, i);
		const char *member = members->pdata[i];
		unsigned alike = 0;

		for (size_t j = 0; j < members->len; j++)
			alike += g_str_equal(member, members->pdata[j]);
		field->name =
			alike > 1 ? g_strdup_printf("%s#%zu", member, i + 1) : g_strdup(member);
		for (size_t j = 0; j < graph->nodes->len; j++) {
			const struct graph_node *node = graph->nodes->pdata[j];

			if (node->text && g_strcmp0(node->values[i], graph->first->values[i]) != 0)
				field->varies = true;
		}
	}
}

/* Breadth first, so that siblings are neighbours in @order. */
static void spread_from(const struct graph *graph, struct graph_node *start, GPtrArray *order)
{
	size_t next = order->len;

	if (start->layer != GRAPH_APART)
		return;
	start->layer = 0;
	g_ptr_array_add(order, start);
	while (next < order->len) {
		const struct graph_node *node = order->pdata[next++];

		for (size_t i = 0; i < graph->arrows->len; i++) {
			const struct graph_arrow *arrow = graph_arrow(graph, i);

			if (arrow->from != node || arrow->to->layer != GRAPH_APART)
				continue;
			arrow->to->layer = node->layer + 1;
			arrow->to->parent = node;
			g_ptr_array_add(order, arrow->to);
		}
	}
}

static int compare_layers(const void *a, const void *b)
{
	const struct graph_node *x = *(void *const *)a, *y = *(void *const *)b;

	return ORDER(x->layer, y->layer);
}

void graph_arrange(struct graph *graph)
{
	g_autoptr(GHashTable) targets = g_hash_table_new(NULL, NULL);
	GPtrArray *order = g_ptr_array_new();

	describe_fields(graph);
	if (graph->first)
		spread_from(graph, (struct graph_node *)graph->first, order);
	for (size_t i = 0; i < graph->arrows->len; i++)
		g_hash_table_add(targets, graph_arrow(graph, i)->to);
	/* The best start is one that nothing leads to, but a ring has none. */
	for (size_t i = 0; i < graph->arrows->len; i++)
		if (!g_hash_table_contains(targets, graph_arrow(graph, i)->from))
			spread_from(graph, graph_arrow(graph, i)->from, order);
	for (size_t i = 0; i < graph->arrows->len; i++)
		spread_from(graph, graph_arrow(graph, i)->from, order);
	for (size_t i = 0; i < graph->nodes->len; i++)
		if (((struct graph_node *)graph->nodes->pdata[i])->layer == GRAPH_APART)
			g_ptr_array_add(order, graph->nodes->pdata[i]);
	g_ptr_array_sort(order, compare_layers); /* it is stable */
	g_ptr_array_unref(graph->nodes);
	graph->nodes = order;
}
