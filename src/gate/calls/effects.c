#include "gate/calls/effects.h"

#include "arch/arch.h"
#include "gate/yaml/builtin.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define DATA_AT EVENT_ARGUMENTS

extern const struct embedded_file gate_effects[];

static const char *const kind_names[EFFECT_COUNT + 1] = {
	"unknown", "none",     "files",         "alter_file",    "ring",         "machine",
	"network", "hostname", "terminal",      "process",       "group",        "processes",
	"pidfd",   "make",     "open",          "put",           "session",      "alter",
	"remove",  "mount",    "bind_mount",    "prepare_mount", "attach_mount", "move_mount",
	"unmount", "remount",  "mount_options", "unshare_mount", "pivot",        "listen",
	"connect", "accept",   "receive",       "send",
};
static const char *const object_names[OBJECT_COUNT + 1] = { "shm", "sem", "msg", "queue", "key" };

struct range {
	uint32_t least, most;
	const struct abi_constant *constant; /* if it was given by name */
};

/* It passes if the value @at, under @mask, lies in one of the ranges. */
struct test {
	unsigned at;
	uint32_t mask;
	GArray *ranges;
};

struct row {
	struct effect effect;
	GArray *tests;
};

struct table {
	struct node *root;
	GHashTable *rows; /* by name, each an array in the order of the file */
};

static unsigned index_of(const char *const *names, const struct node *name)
{
	unsigned index = 0;

	while (name && names[index] && !g_str_equal(names[index], name->text))
		index++;
	g_assert(names[index]);
	return index;
}

static void add_ranges(GArray *ranges, const char *text)
{
	size_t plain = strcspn(text, "*?[");
	unsigned before = ranges->len;
	char *end;

	if (g_ascii_isdigit(*text)) {
		struct range range = { .least = strtoul(text, &end, 0) };

		range.most = *end ? strtoul(end + 1, NULL, 0) : range.least;
		g_array_append_val(ranges, range);
		return;
	}
	for (const struct abi_constant *each = abi_constants;
	     each < abi_constants + abi_constant_count; each++)
		if (*each->name == *text && !strncmp(each->name, text, plain) &&
		    !fnmatch(text, each->name, 0))
			g_array_append_vals(ranges,
					    &(struct range){ each->value, each->value, each }, 1);
	if (ranges->len == before)
		g_error("effects.yaml: no constant is called %s", text);
	for (const struct range *all = (void *)ranges->data; ++before < ranges->len;)
		if (!g_str_equal(all[before].constant->kind, all[before - 1].constant->kind))
			g_error("effects.yaml: %s takes constants of two kinds", text);
}

/* Turns a list of bits into a mask, and the one range that has any of them, or all. */
static void fold_bits(struct test *test, bool any)
{
	test->mask = 0;
	for (unsigned i = 0; i < test->ranges->len; i++)
		test->mask |= g_array_index(test->ranges, struct range, i).least;
	g_array_set_size(test->ranges, 1);
	g_array_index(test->ranges, struct range, 0) =
		(struct range){ any ? 1 : test->mask, test->mask, NULL };
}

static void add_tests(struct row *row, const struct node *map, const char *key)
{
	const struct node *tests = node_get(map, key), *mask = node_get(map, "mask");

	for (unsigned i = 0; tests && i < tests->items->len; i += 2) {
		const struct node *argument = tests->items->pdata[i];
		const struct node *values = tests->items->pdata[i + 1];
		struct test test = {
			g_str_equal(argument->text, "data") ? DATA_AT : *argument->text - '1',
			mask ? strtoul(mask->text, NULL, 0) : UINT32_MAX,
			g_array_new(false, false, sizeof(struct range)),
		};

		for (unsigned j = 0; j < node_length(values); j++)
			add_ranges(test.ranges, node_item(values, j)->text);
		if (!g_str_equal(key, "is"))
			fold_bits(&test, g_str_equal(key, "any"));
		g_array_append_val(row->tests, test);
	}
}

static void add_row(struct table *table, const struct node *map)
{
	const struct node *calls = node_get(map, "calls"), *target = node_get(map, "target");
	struct row *row = g_new(struct row, 1);

	*row = (struct row){ { index_of(kind_names, node_get(map, "effect")),
			       index_of(object_names, node_get(map, "object")),
			       target ? *target->text - '0' : 0 },
			     g_array_new(false, false, sizeof(struct test)) };
	add_tests(row, map, "is");
	add_tests(row, map, "any");
	add_tests(row, map, "all");
	for (unsigned i = 0; i < node_length(calls); i++) {
		char *name = node_item(calls, i)->text;

		if (!g_hash_table_contains(table->rows, name))
			g_hash_table_insert(table->rows, name, g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(table->rows, name), row);
	}
}

static void *read_table(G_GNUC_UNUSED void *unused)
{
	struct table *table = g_new(struct table, 1);

	*table = (struct table){ builtin_parse(gate_effects),
				 g_hash_table_new(g_str_hash, g_str_equal) };

	const struct node *rows = node_get(table->root, "calls");
	for (unsigned i = 0; i < node_length(rows); i++)
		add_row(table, node_item(rows, i));
	return table;
}

static const struct table *the_table(void)
{
	static GOnce once = G_ONCE_INIT;

	return g_once(&once, read_table, NULL);
}

static const GPtrArray *rows_of(const char *name)
{
	static const GPtrArray none;

	return (name ? g_hash_table_lookup(the_table()->rows, name) : NULL) ?: &none;
}

const struct node *effects_section(const char *name)
{
	return node_get(the_table()->root, name);
}

bool effects_lists_path(const char *key, const char *path)
{
	const struct node *globs = node_get(effects_section("paths"), key);

	for (unsigned i = 0; i < node_length(globs); i++)
		if (!fnmatch(node_item(globs, i)->text, path, 0))
			return true;
	return false;
}

struct operation operation_of(const struct event *event)
{
	struct operation operation = { .name = event->call, .unread = event->unread };
	size_t size = 0;
	const void *data = event->data ? g_bytes_get_data(event->data, &size) : NULL;

	for (int i = 0; i < EVENT_ARGUMENTS; i++)
		operation.values[i] = event->arguments[i];
	if (data && size >= sizeof(uint32_t))
		memcpy(&operation.values[DATA_AT], data, sizeof(uint32_t));
	else
		operation.unread |= 1U << DATA_AT;
	return operation;
}

static const struct range *find_range(const struct test *test, uint32_t value)
{
	for (unsigned i = 0; i < test->ranges->len; i++) {
		const struct range *range = &g_array_index(test->ranges, struct range, i);

		if ((value & test->mask) - range->least <= range->most - range->least)
			return range;
	}
	return NULL;
}

/* NULL if none fits, or if that turns on an argument that was not read. */
static const struct row *find_row(const struct operation *operation)
{
	const GPtrArray *rows = rows_of(operation->name);

	for (unsigned i = 0; i < rows->len; i++) {
		const struct row *row = rows->pdata[i];
		bool fits = true, unsure = false;

		for (unsigned j = 0; j < row->tests->len; j++) {
			const struct test *test = &g_array_index(row->tests, struct test, j);

			if (operation->unread & 1U << test->at)
				unsure = true;
			else
				fits &= find_range(test, operation->values[test->at]) != NULL;
		}
		if (fits)
			return unsure ? NULL : row;
	}
	return NULL;
}

const struct effect *effect_of(const struct operation *operation)
{
	static const struct effect unknown;
	const struct row *row = find_row(operation);

	return row ? &row->effect : &unknown;
}

const struct effect *effect_of_event(const struct event *event)
{
	struct operation operation = operation_of(event);

	return effect_of(&operation);
}

uint64_t effects_possible(const char *name)
{
	const GPtrArray *rows = rows_of(name);
	uint64_t kinds = 0;

	for (unsigned i = 0; i < rows->len; i++) {
		const struct row *row = rows->pdata[i];

		kinds |= EFFECT_BIT(row->effect.kind);
		if (!row->tests->len)
			return kinds;
	}
	return kinds ? kinds | EFFECT_BIT(EFFECT_UNKNOWN) : 0;
}

void effects_want(struct sink *sink, uint64_t kinds)
{
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		if (effects_possible(abi_name(slot)) & kinds)
			sink->wants[slot] |= WANT_EVENT;
}

/* The kind of constant that the rows name at an argument: NULL if none, and "" if several. */
static const char *kind_at(const GPtrArray *rows, unsigned at)
{
	const char *kind = NULL;

	for (unsigned i = 0; i < rows->len; i++) {
		const GArray *tests = ((const struct row *)rows->pdata[i])->tests;

		for (unsigned j = 0; j < tests->len; j++) {
			const struct test *test = &g_array_index(tests, struct test, j);
			const struct range *first = (const void *)test->ranges->data;

			if (test->at == at && first->constant)
				kind = !kind || g_str_equal(kind, first->constant->kind)
					       ? first->constant->kind
					       : "";
		}
	}
	return kind;
}

static const char *name_in_row(const struct row *row, unsigned at, uint32_t value)
{
	for (unsigned i = 0; row && i < row->tests->len; i++) {
		const struct test *test = &g_array_index(row->tests, struct test, i);
		const struct range *range = test->at == at ? find_range(test, value) : NULL;

		if (range && range->constant)
			return range->constant->name;
	}
	return NULL;
}

char *operation_text(const struct operation *operation)
{
	const struct row *row = find_row(operation);
	GString *text = g_string_new(operation->name);

	/* A row with no test holds for all that is left, so no argument selects it. */
	for (unsigned at = 0; at < EVENT_ARGUMENTS && (!row || row->tests->len); at++) {
		const char *kind = kind_at(rows_of(operation->name), at);
		uint32_t value = operation->values[at];

		if (!kind || operation->unread & 1U << at)
			continue;

		const char *name = name_in_row(row, at, value) ?: abi_constant_name(kind, value);
		if (name)
			g_string_append_printf(text, " %s", name);
		else
			g_string_append_printf(text, " %#x", value);
	}
	return g_string_free(text, false);
}
