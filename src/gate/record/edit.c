#include "gate/record/edit.h"

#include <string.h>

#define ITEM_WIDTH 17 /* before its comment */

static const struct mark text_end = { UINT_MAX, 0 };

static size_t offset_of(const char *text, struct mark mark)
{
	const char *at = text;

	for (unsigned line = 0; line < mark.line && *at; line++)
		at += strcspn(at, "\n") + (strchr(at, '\n') != NULL);
	for (unsigned column = 0; column < mark.column && *at; column++)
		at = g_utf8_next_char(at);
	return at - text;
}

/* The lines of the new text end in LF. */
static G_GNUC_PRINTF(4, 5) void splice(GString *text, struct mark from, struct mark to,
				       const char *format, ...)
{
	size_t start = offset_of(text->str, from), end = offset_of(text->str, to);
	g_autoptr(GString) new = g_string_new(NULL);
	va_list values;

	va_start(values, format);
	g_string_vprintf(new, format, values);
	va_end(values);
	if (start == text->len && !g_str_has_suffix(text->str, "\n") &&
	    g_str_has_suffix(new->str, "\n"))
		g_string_prepend_c(new, '\n');
	if (strstr(text->str, "\r\n"))
		g_string_replace(new, "\n", "\r\n", 0);
	g_string_erase(text, start, end - start);
	g_string_insert(text, start, new->str);
}

#define insert(text, at, ...) splice(text, at, at, __VA_ARGS__)

void edit_replace(GString *text, const struct node *scalar, const char *value)
{
	splice(text, scalar->start, scalar->end, "%s", value);
}

void edit_append_items(GTree *items, int indent, GString *out)
{
	for (GTreeNode *node = g_tree_node_first(items); node; node = g_tree_node_next(node)) {
		const char *item = g_tree_node_key(node), *comment = g_tree_node_value(node);

		if (*comment)
			g_string_append_printf(out, "%*s- %-*s # %s\n", indent, "", ITEM_WIDTH,
					       item, comment);
		else
			g_string_append_printf(out, "%*s- %s\n", indent, "", item);
	}
}

void edit_append_pairs(GTree *pairs, int indent, GString *out)
{
	for (GTreeNode *node = g_tree_node_first(pairs); node; node = g_tree_node_next(node))
		g_string_append_printf(out, "%*s%s: %s\n", indent, "",
				       (const char *)g_tree_node_key(node),
				       (const char *)g_tree_node_value(node));
}

/* As they stand in brackets; with @as_pairs, each with its value. */
static char *in_a_row(GTree *items, bool as_pairs)
{
	GString *row = g_string_new(NULL);

	for (GTreeNode *node = g_tree_node_first(items); node; node = g_tree_node_next(node))
		g_string_append_printf(row, "%s%s%s%s", row->len ? ", " : "",
				       (const char *)g_tree_node_key(node), as_pairs ? ": " : "",
				       as_pairs ? (const char *)g_tree_node_value(node) : "");
	return g_string_free(row, false);
}

static const struct node *last_of(const struct node *node)
{
	return node->items && node->items->len ? node->items->pdata[node->items->len - 1] : NULL;
}

/* The start of the line after @node. A block of text ends there already. */
static struct mark line_after(const struct node *node)
{
	while (last_of(node))
		node = last_of(node);
	return (struct mark){ node->end.line + (node->end.column > 0), 0 };
}

/* Only a text knows where it ends, so after anything else they go first. */
static void add_in_brackets(GString *text, const struct node *node, const char *row)
{
	const struct node *last = last_of(node);

	if (last && last->text)
		insert(text, last->end, ", %s", row);
	else
		insert(text, node->end, "%s%s", row, last ? ", " : "");
}

void edit_set_key(GString *text, const struct node *map, const char *key, const char *value)
{
	g_autofree char *pair = g_strdup_printf("%s: %s", key, value);

	if (node_get(map, key))
		edit_replace(text, node_get(map, key), value);
	else if (map->flow)
		add_in_brackets(text, map, pair);
	else
		insert(text, line_after(map), "%*s%s\n", map->start.column, "", pair);
}

static void add_key(GString *text, const struct node *root, const char *key, GTree *content,
		    bool is_map)
{
	g_autofree char *row = in_a_row(content, is_map);
	g_autofree char *value = g_strdup_printf(is_map ? "{%s}" : "[%s]", row);
	g_autoptr(GString) block = g_string_new(NULL);
	/* A mark may end the document. */
	struct mark end = g_regex_match_simple("^[.]{3}\\s", text->str, G_REGEX_MULTILINE, 0)
				  ? line_after(root)
				  : text_end;

	(is_map ? edit_append_pairs : edit_append_items)(content, root->start.column + 2, block);
	if (root->flow)
		edit_set_key(text, root, key, value);
	else
		insert(text, end, "%*s%s:\n%s", root->start.column, "", key, block->str);
}

void edit_add_map(GString *text, const struct node *root, const char *key, GTree *pairs)
{
	add_key(text, root, key, pairs, true);
}

static void add_to_text(GString *text, const struct node *scalar, const char *row)
{
	size_t start = offset_of(text->str, scalar->start);
	g_autofree char *old =
		g_strndup(text->str + start, offset_of(text->str, scalar->end) - start);
	const char *quote = strchr("\"'", *old) ? "" : "\"";

	splice(text, scalar->start, scalar->end, "[%s%s%s, %s]", quote, old, quote, row);
}

/* The one item of a list may stand alone. As a block map, it moves in to make room for its dash. */
static void add_to_map(GString *text, const struct node *map, GTree *items)
{
	g_autoptr(GString) block = g_string_new(NULL);

	edit_append_items(items, map->start.column, block);
	insert(text, line_after(map), "%s", block->str);
	for (unsigned line = line_after(map).line - 1; line > map->start.line; line--)
		insert(text, ((struct mark){ line, 0 }), "  ");
	insert(text, map->start, "- ");
}

void edit_add_items(GString *text, const struct node *root, const char *key, GTree *items)
{
	const struct node *list = node_get(root, key);
	g_autofree char *row = in_a_row(items, false);
	g_autoptr(GString) block = g_string_new(NULL);

	if (!list) {
		add_key(text, root, key, items, false);
	} else if (list->kind == NODE_TEXT) {
		add_to_text(text, list, row);
	} else if (list->kind == NODE_MAP && !list->flow) {
		add_to_map(text, list, items);
	} else if (list->kind == NODE_MAP) {
		const char *close =
			strchr(text->str + offset_of(text->str, last_of(list)->end), '}');

		g_string_insert_c(text, close + 1 - text->str, ']');
		insert(text, list->start, "[%s, ", row);
	} else if (list->flow) {
		add_in_brackets(text, list, row);
	} else {
		edit_append_items(items, list->start.column, block);
		insert(text, line_after(list), "%s", block->str);
	}
}
