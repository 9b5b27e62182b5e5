#include "gate/yaml/node.h"

#include "base/failure.h"

#include <pwd.h>
#include <string.h>
#include <yaml.h>

#define DEEPEST 8

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

struct reader {
	yaml_parser_t *parser;
	const char *text, *file;
};

void node_free(struct node *node)
{
	if (!node)
		return;
	g_free(node->text);
	g_clear_pointer(&node->items, g_ptr_array_unref);
	g_free(node);
}

bool node_blame(const struct node *node, GError **err)
{
	g_prefix_error(err, "%s:%u: ", node->file, node->start.line + 1);
	return false;
}

static bool next_event(struct reader *reader, yaml_event_t *event, GError **err)
{
	const yaml_parser_t *parser = reader->parser;

	if (yaml_parser_parse(reader->parser, event))
		return true;

	size_t line = parser->problem_mark.line;
	/* For a byte that is not UTF-8, libyaml gives only the offset. */
	for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++)
		line += reader->text[i] == '\n';

	char next = parser->error == YAML_SCANNER_ERROR ? *parser->buffer.pointer : 0;
	return fail(err, FAILURE_INPUT, "%s:%zu: not valid YAML: %s%s", reader->file, line + 1,
		    parser->problem,
		    next == '@'    ? "; put a family in quotes, as in \"@open\""
		    : next == '\t' ? "; indent with spaces, not tabs"
		    : next == '`'  ? "; take away the Markdown fence"
		    : next == ':'  ? "; text that is not a key or a value needs a # before it"
				   : "");
}

static struct node *node_new(const struct reader *reader, const yaml_event_t *event,
			     enum node_kind kind)
{
	struct node *node = g_new0(struct node, 1);

	node->kind = kind;
	node->file = reader->file;
	node->start = (struct mark){ event->start_mark.line, event->start_mark.column };
	node->end = (struct mark){ event->end_mark.line, event->end_mark.column };
	if (kind != NODE_TEXT)
		node->items = g_ptr_array_new_with_free_func((GDestroyNotify)node_free);
	return node;
}

static struct node *read_node(struct reader *reader, const yaml_event_t *first, int depth,
			      GError **err)
{
	bool map = first->type == YAML_MAPPING_START_EVENT;
	bool list = first->type == YAML_SEQUENCE_START_EVENT;
	g_autoptr(Node) node = node_new(reader, first,
					map    ? NODE_MAP
					: list ? NODE_LIST
					       : NODE_TEXT);

	if (first->type == YAML_SCALAR_EVENT) {
		node->text = g_strdup((const char *)first->data.scalar.value);
		if (strlen(node->text) == first->data.scalar.length)
			return g_steal_pointer(&node);
		node_fail(node, err, "a value may not hold a NUL");
		return NULL;
	}
	if (depth > DEEPEST || first->type == YAML_ALIAS_EVENT) {
		if (depth > DEEPEST)
			node_fail(node, err, "nested deeper than the limit of %d", DEEPEST);
		else
			node_fail(node, err,
				  "a text that begins with * needs quotes; aliases are "
				  "not read, so share rules with `extends`");
		return NULL;
	}
	node->flow = map ? first->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
			 : first->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
	for (;;) {
		g_auto(yaml_event_t) event = { 0 };

		if (!next_event(reader, &event, err))
			return NULL;
		if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT)
			return g_steal_pointer(&node);

		struct node *item = read_node(reader, &event, depth + 1, err);
		if (!item)
			return NULL;
		g_ptr_array_add(node->items, item);
	}
}

struct node *node_parse(const char *text, const char *file, GError **err)
{
	g_auto(yaml_parser_t) parser = { 0 };
	struct reader reader = { &parser, text, file };
	g_autoptr(Node) root = NULL;

	yaml_parser_initialize(&parser);
	yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
	for (;;) {
		g_auto(yaml_event_t) event = { 0 };

		if (!next_event(&reader, &event, err))
			return NULL;
		if (event.type == YAML_STREAM_END_EVENT)
			return root ? g_steal_pointer(&root) : node_new(&reader, &event, NODE_MAP);
		if (event.type == YAML_STREAM_START_EVENT ||
		    event.type == YAML_DOCUMENT_START_EVENT ||
		    event.type == YAML_DOCUMENT_END_EVENT)
			continue;
		if (root)
			return fail_null(err, FAILURE_INPUT,
					 "%s:%zu: a second document begins; a policy is just one",
					 file, event.start_mark.line + 1);
		if (!(root = read_node(&reader, &event, 0, err)))
			return NULL;
	}
}

const struct node *node_get(const struct node *map, const char *key)
{
	for (unsigned i = 0; map->kind == NODE_MAP && i < map->items->len; i += 2)
		if (!g_strcmp0(((const struct node *)map->items->pdata[i])->text, key))
			return map->items->pdata[i + 1];
	return NULL;
}

unsigned node_length(const struct node *list)
{
	return list->kind == NODE_LIST ? list->items->len : 1;
}

const struct node *node_item(const struct node *list, unsigned index)
{
	return list->kind == NODE_LIST ? list->items->pdata[index] : list;
}

bool node_has(const struct node *list, const char *text)
{
	for (unsigned i = 0; i < node_length(list); i++)
		if (!g_strcmp0(node_item(list, i)->text, text))
			return true;
	return false;
}

char *node_quote(const char *text)
{
	GString *quoted = g_string_new(text);

	g_string_replace(quoted, "\\", "\\\\", 0);
	g_string_replace(quoted, "\"", "\\\"", 0);
	return g_string_free(g_string_append_c(g_string_prepend_c(quoted, '"'), '"'), false);
}

const char *node_text(const struct node *node, GError **err)
{
	if (node->kind == NODE_TEXT && *node->text)
		return node->text;
	node_fail(node, err, "%s",
		  node->kind == NODE_TEXT   ? "the value is missing"
		  : node->kind == NODE_LIST ? "one value must stand here, not a list"
					    : "a value must stand here, not keys; one that holds "
					      "\": \" needs quotes");
	return NULL;
}

char *node_path(const char *file, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(file);
	g_autofree char *user = *path == '~' ? g_strndup(path + 1, strcspn(path + 1, "/")) : NULL;
	const struct passwd *account = user && *user ? getpwnam(user) : NULL;

	if (user && !*user)
		return g_build_filename(g_get_home_dir(), path + 1, NULL);
	if (account)
		return g_build_filename(account->pw_dir, path + 1 + strlen(user), NULL);
	if (g_str_has_prefix(path, "$TMPDIR/") || g_str_equal(path, "$TMPDIR"))
		return g_build_filename(g_get_tmp_dir(), path + strlen("$TMPDIR"), NULL);
	return g_path_is_absolute(path) || !strcmp(folder, ".")
		       ? g_strdup(path)
		       : g_build_filename(folder, path, NULL);
}
