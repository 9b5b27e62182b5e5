/* A YAML document as a tree that knows its lines. Every failure is a FAILURE_INPUT. */
#pragma once
#include <glib.h>
#include <stdbool.h>

enum node_kind {
	NODE_TEXT,
	NODE_LIST,
	NODE_MAP
};

/* Both count from 0, and a column counts characters. */
struct mark {
	unsigned line, column;
};

struct node {
	enum node_kind kind;
	char *text;
	GPtrArray *items; /* of a map: each key, and then its value */
	bool flow;        /* it is written in brackets */
	struct mark start, end;
	const char *file;
};
typedef struct node Node;

/* @file names it in errors, and is borrowed. An empty document is an empty map. */
struct node *node_parse(const char *text, const char *file, GError **err);
void node_free(struct node *node);

/* Puts the node's file and line before the message of @err, and is false. */
bool node_blame(const struct node *node, GError **err);

#define node_fail(node, err, ...)                                                                  \
	(g_set_error(err, FAILURE, FAILURE_INPUT, __VA_ARGS__), node_blame(node, err))

/* A map's value, or NULL. */
const struct node *node_get(const struct node *map, const char *key);

/* Wherever a list may stand, so may a single item. */
unsigned node_length(const struct node *list);
const struct node *node_item(const struct node *list, unsigned index);

/* Whether @text is an item of @list. */
bool node_has(const struct node *list, const char *text);

/* @text as YAML, in double quotes. The caller frees it. */
char *node_quote(const char *text);

struct key;

/* Stores @value in @record, as @key says. */
typedef bool key_reader(const struct key *key, const struct node *value, void *record,
			GError **err);

/* Takes one text. A failure is blamed on its line. */
typedef bool text_taker(void *record, const char *text, GError **err);

/* Casts @function, of @type, whose first parameter points to the record. */
#define TEXT_TAKER(type, function) _Generic(function, type * : (text_taker *)(function))

/* The texts to take for one that stands in @file, or NULL on failure. The caller frees them. */
typedef GStrv text_expander(const char *text, const char *file, GError **err);
text_expander expand_path; /* by node_path() */

struct key {
	const char *name;
	key_reader *read;
	size_t offset;         /* of its place in the record */
	int64_t least, most;   /* for key_number */
	text_taker *take;      /* for key_one and key_each, which give it that place */
	text_expander *expand; /* likewise, or NULL */
};

key_reader key_switch;   /* bool */
key_reader key_number;   /* int64_t */
key_reader key_duration; /* double, in seconds */
key_reader key_texts;    /* char **, which the record owns */
key_reader key_one;      /* one text, for @take */
key_reader key_each;     /* a list of them */

/* Reads a map in the order of @keys, which end with a NULL name. An unknown key is an error. */
bool node_read_map(const struct node *map, const struct key *keys, void *record, GError **err);

/* NULL, with @err set, unless it is one value that is not empty. */
const char *node_text(const struct node *node, GError **err);

/* A path that @file holds starts from its folder, ~, ~USER or $TMPDIR. The caller frees it. */
char *node_path(const char *file, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, node_free)
