/* The keys of a policy file. trapline-policy(5) describes each. */
#include "base/failure.h"
#include "base/nearest.h"
#include "base/textfile.h"
#include "gate/policy/allowances.h"
#include "gate/policy/policy.h"
#include "gate/yaml/builtin.h"

#include <string.h>

#define MOST_FILES 32
#define FIELD(name) .offset = offsetof(struct policy, name)

/* The keys' record. Readers that know offsets are handed the policy itself. */
struct reader {
	struct policy *policy;
	const char *path;
	unsigned *files; /* read so far, through `extends` */
};

static bool read_text(struct reader reader, const char *text, GError **err);

static bool read_file(struct reader reader, GError **err)
{
	g_autofree char *text = textfile_read(reader.path, POLICY_LARGEST, err);

	return text && read_text(reader, text, err);
}

static bool read_preset(struct reader reader, const char *name, GError **err)
{
	g_autoptr(GString) all = g_string_new(NULL);
	struct nearest nearest = { .typed = name };
	g_autoptr(GStringChunk) names = g_string_chunk_new(256);

	for (const struct embedded_file *file = gate_presets; file->name; file++) {
		const char *preset =
			g_string_chunk_insert_len(names, file->name, strcspn(file->name, "."));

		reader.path = file->name;
		if (!g_ascii_strcasecmp(preset, name))
			return read_text(reader, file->start, err);
		nearest_offer(&nearest, preset);
		g_string_append_printf(all, "%s%s",
				       all->len ? ", " : "; the presets are: ", preset);
	}

	g_autofree char *hint = nearest_hint(&nearest);
	return fail(err, FAILURE_INPUT, "unknown preset \"%s\"%s", name, *hint ? hint : all->str);
}

static bool take_parent(void *record, const char *name, GError **err)
{
	struct reader reader = *(struct reader *)record;
	g_autofree char *path = node_path(reader.path, name);

	if (++*reader.files > MOST_FILES)
		return fail(err, FAILURE_INPUT,
			    "more than the limit of %d policies; does one extend itself?",
			    MOST_FILES);
	reader.path = path;
	return strpbrk(name, "./") ? read_file(reader, err) : read_preset(reader, name, err);
}

static struct policy *policy_of(void *record)
{
	return ((struct reader *)record)->policy;
}

static bool take_paths(const struct reader *reader, const char *text, enum pattern_use use,
		       policy_adder *add, GError **err)
{
	g_auto(GStrv) paths = pattern_paths(text, reader->path, use, err);

	for (char **path = paths; paths && *path; path++)
		if (!add(reader->policy, *path, err))
			return false;
	return paths;
}

static bool take_allow_file(void *record, const char *text, GError **err)
{
	g_autofree char *path = node_path(((struct reader *)record)->path, text);

	return policy_allow_file(policy_of(record), path, err);
}

#define TAKE_TEXT(adder)                                                                           \
	static bool take_##adder(void *record, const char *text, GError **err)                     \
	{                                                                                          \
		return adder(policy_of(record), text, err);                                        \
	}
#define TAKE_PATHS(adder, use)                                                                     \
	static bool take_##adder(void *record, const char *text, GError **err)                     \
	{                                                                                          \
		return take_paths(record, text, use, adder, err);                                  \
	}

TAKE_TEXT(policy_allow)
TAKE_TEXT(policy_deny)
TAKE_TEXT(policy_deny_except)
TAKE_TEXT(policy_deny_exec)
TAKE_TEXT(policy_allow_exec)
TAKE_TEXT(policy_add_unit)
TAKE_TEXT(policy_add_optional_unit)
TAKE_PATHS(policy_allow_write, PATTERN_EXCUSES)
TAKE_PATHS(policy_add_unchanged, PATTERN_FORBIDS)
TAKE_TEXT(allowances_add_change)
TAKE_PATHS(allowances_add_socket, PATTERN_EXCUSES)

static bool take_socket(void *record, const char *text, GError **err)
{
	return allowances_is_path(text) ? take_allowances_add_socket(record, text, err)
					: allowances_add_socket(policy_of(record), text, err);
}

static bool read_switch(const struct key *key, const struct node *value, void *record, GError **err)
{
	return key_switch(key, value, policy_of(record), err);
}

static bool read_number(const struct key *key, const struct node *value, void *record, GError **err)
{
	return key_number(key, value, policy_of(record), err);
}

static bool read_duration(const struct key *key, const struct node *value, void *record,
			  GError **err)
{
	return key_duration(key, value, policy_of(record), err);
}

/* Puts the globs that the texts of @list stand for in their place. */
static bool expand_words(struct node *list, const char *key, GError **err)
{
	bool names = g_str_equal(key, "programs");
	enum pattern_use use = names || g_str_equal(key, "changes") || g_str_equal(key, "forbidden")
				       ? PATTERN_FORBIDS
				       : PATTERN_EXCUSES;
	g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func((GDestroyNotify)node_free);

	for (unsigned i = 0; i < node_length(list); i++) {
		const struct node *item = node_item(list, i);

		/* Its reader tells what is wrong with it. */
		if (!item->text || (item == list && !*item->text))
			return true;

		g_auto(GStrv) globs = pattern_words(item->text, use, err);
		if (!globs)
			return node_blame(item, err);
		for (char **glob = globs; *glob; glob++) {
			struct node *copy = g_memdup2(item, sizeof(*item));

			copy->text = names ? g_path_get_basename(*glob) : g_strdup(*glob);
			g_ptr_array_add(items, copy);
		}
	}
	if (list->text && items->len == 1) {
		g_free(list->text);
		list->text = g_strdup(((struct node *)items->pdata[0])->text);
		return true;
	}
	g_clear_pointer(&list->text, g_free);
	g_clear_pointer(&list->items, g_ptr_array_unref);
	list->kind = NODE_LIST;
	list->items = g_steal_pointer(&items);
	return true;
}

static bool read_tools(const struct key *key, const struct node *value, void *record, GError **err)
{
	struct policy *policy = policy_of(record);
	GPtrArray *tools = G_STRUCT_MEMBER(GPtrArray *, policy, key->offset);

	for (unsigned i = 0; i < node_length(value); i++) {
		const struct node *tool = node_item(value, i);

		for (unsigned j = 0; tool->kind == NODE_MAP && j < tool->items->len; j += 2) {
			const struct node *name = tool->items->pdata[j];

			if (name->text && !expand_words(tool->items->pdata[j + 1], name->text, err))
				return false;
		}
	}
	return tool_read_all(value, tools == policy->runners, tools, err);
}

static bool read_budgets(G_GNUC_UNUSED const struct key *key, const struct node *value,
			 void *record, GError **err)
{
	for (unsigned i = 0; i < node_length(value); i++) {
		struct budget *budget = budget_read(node_item(value, i), err);

		if (!budget)
			return false;
		g_ptr_array_add(policy_of(record)->budgets, budget);
	}
	return true;
}

static bool read_sources(G_GNUC_UNUSED const struct key *key, const struct node *value,
			 void *record, GError **err)
{
	g_autofree char *folder = g_path_get_dirname(((struct reader *)record)->path);

	for (unsigned i = 0; i < node_length(value); i++) {
		struct source *source = source_read(node_item(value, i), folder, err);

		if (!source)
			return false;
		g_ptr_array_add(policy_of(record)->sources, source);
	}
	return true;
}

static bool read_load(G_GNUC_UNUSED const struct key *key, const struct node *value, void *record,
		      GError **err)
{
	return plan_read(value, &policy_of(record)->load, err);
}

/* The record of the keys within a rule on arguments. */
struct listing {
	const struct reader *reader;
	struct values *values; /* NULL for paths */
};

static bool take_listed(const struct listing *listing, enum list_kind list, const char *text,
			GError **err)
{
	if (listing->values)
		return values_add(listing->values, list, text, err);

	g_auto(GStrv) paths =
		pattern_paths(text, listing->reader->path,
			      list == LIST_DENY ? PATTERN_FORBIDS : PATTERN_EXCUSES, err);
	for (char **path = paths; paths && *path; path++)
		policy_list_path(listing->reader->policy, list, *path);
	return paths;
}

static bool take_allowed(void *listing, const char *text, GError **err)
{
	return take_listed(listing, LIST_ALLOW, text, err);
}

static bool take_denied(void *listing, const char *text, GError **err)
{
	return take_listed(listing, LIST_DENY, text, err);
}

static bool take_excepted(void *listing, const char *text, GError **err)
{
	return take_listed(listing, LIST_EXCEPT, text, err);
}

static bool read_lists(const struct key *key, const struct node *value, void *record, GError **err)
{
	static const struct key lists[] = {
		{ "allow", key_each, .take = take_allowed },
		{ "deny", key_each, .take = take_denied },
		{ "deny_except", key_each, .take = take_excepted },
		{ 0 },
	};
	struct listing listing = { record,
				   key->offset ? G_STRUCT_MEMBER_P(policy_of(record), key->offset)
					       : NULL };

	if (value->kind == NODE_MAP && !value->items->len)
		return node_fail(value, err, "%s is empty", key->name);
	return node_read_map(value, lists, &listing, err);
}

static const struct key keys[] = {
	{ "extends", key_each, .take = take_parent },
	{ "deny", key_each, .take = take_policy_deny },
	{ "deny_except", key_each, .take = take_policy_deny_except },
	/* After the denials, so that a name here spares a sibling from them. */
	{ "allow", key_each, .take = take_policy_allow },
	{ "allow_file", key_each, .take = take_allow_file },
	{ "socket_families", read_lists, FIELD(values[VALUE_FAMILY]) },
	{ "ioctls", read_lists, FIELD(values[VALUE_IOCTL]) },
	{ "clone_flags", read_lists, FIELD(values[VALUE_CLONE]) },
	{ "paths", .read = read_lists },
	{ "budgets", .read = read_budgets },
	{ "load", .read = read_load },
	{ "served", read_number, FIELD(served), 0, PLAN_MOST_REQUESTS },
	{ "settle", read_duration, FIELD(settle) },
	{ "deny_exec", key_each, .take = take_policy_deny_exec },
	{ "allow_exec", key_each, .take = take_policy_allow_exec },
	{ "deny_tools", read_switch, FIELD(deny_tools) },
	{ "tools", read_tools, FIELD(tools) },
	{ "runners", read_tools, FIELD(runners) },
	{ "deny_writes", read_switch, FIELD(deny_writes) },
	{ "allow_writes", key_each, .take = take_policy_allow_write },
	{ "deny_changes", read_switch, FIELD(deny_changes) },
	{ "allow_changes", key_each, .take = take_allowances_add_change },
	{ "allow_sockets", key_each, .take = take_socket },
	{ "unchanged", key_each, .take = take_policy_add_unchanged },
	{ "unchanged_units", key_each, .take = take_policy_add_unit },
	{ "unchanged_optional_units", key_each, .take = take_policy_add_optional_unit },
	{ "unchanged_nftables", read_switch, FIELD(unchanged_nftables) },
	{ "source", .read = read_sources },
	{ "expect_exit", read_number, FIELD(expect_exit), 0, 255 },
	{ "pass_exit", read_switch, FIELD(pass_exit) },
	{ "block", read_switch, FIELD(block) },
	{ "timeout", read_duration, FIELD(timeout) },
	{ 0 },
};

static bool read_text(struct reader reader, const char *text, GError **err)
{
	g_autoptr(Node) root = node_parse(text, reader.path, err);

	/* It would pass anything, and is more likely a file that was lost. */
	if (root && root->kind == NODE_MAP && !root->items->len)
		return fail(err, FAILURE_INPUT, "%s: the policy is empty", reader.path);
	if (root && root->kind != NODE_MAP)
		return node_fail(root, err,
				 "a policy is made of keys such as `allow:`; a plain list of calls "
				 "goes to --allow-file");
	return root && node_read_map(root, keys, &reader, err);
}

bool policy_add_text(struct policy *policy, const char *text, const char *path, GError **err)
{
	return read_text((struct reader){ policy, path, &(unsigned){ 1 } }, text, err);
}

bool policy_add_file(struct policy *policy, const char *path, GError **err)
{
	return read_file((struct reader){ policy, path, &(unsigned){ 1 } }, err);
}

bool policy_add_preset(struct policy *policy, const char *name, GError **err)
{
	return read_preset((struct reader){ policy, NULL, &(unsigned){ 1 } }, name, err);
}
