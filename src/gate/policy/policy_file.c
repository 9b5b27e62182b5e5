/* The keys of a policy file. trapline-policy(5) describes each. */
#include "base/failure.h"
#include "base/nearest.h"
#include "base/textfile.h"
#include "gate/policy/builtin.h"
#include "gate/policy/policy.h"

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

static bool spare_calls(struct policy *policy, const char *calls, GError **err)
{
	return callset_add(policy->not_denied, calls, err);
}

#define TAKE_TEXT(adder)                                                                           \
	static bool take_##adder(void *record, const char *text, GError **err)                     \
	{                                                                                          \
		return adder(policy_of(record), text, err);                                        \
	}
#define TAKE_PATH(adder)                                                                           \
	static bool take_##adder(void *record, const char *text, GError **err)                     \
	{                                                                                          \
		g_autofree char *path = node_path(((struct reader *)record)->path, text);          \
                                                                                                   \
		return adder(policy_of(record), path, err);                                        \
	}

TAKE_TEXT(policy_allow)
TAKE_TEXT(policy_deny)
TAKE_TEXT(spare_calls)
TAKE_TEXT(policy_deny_exec)
TAKE_TEXT(policy_allow_exec)
TAKE_TEXT(policy_watch_unit)
TAKE_TEXT(policy_watch_optional_unit)
TAKE_PATH(policy_allow_file)
TAKE_PATH(policy_allow_write)
TAKE_PATH(policy_watch_path)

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

static bool read_tools(const struct key *key, const struct node *value, void *record, GError **err)
{
	struct policy *policy = policy_of(record);
	GPtrArray *tools = G_STRUCT_MEMBER(GPtrArray *, policy, key->offset);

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

static const struct key keys[] = {
	{ "extends", key_each, .take = take_parent },
	{ "allow", key_each, .take = take_policy_allow },
	{ "allow_file", key_each, .take = take_policy_allow_file },
	{ "deny", key_each, .take = take_policy_deny },
	{ "deny_except", key_each, .take = take_spare_calls },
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
	{ "unchanged", key_each, .take = take_policy_watch_path },
	{ "unchanged_units", key_each, .take = take_policy_watch_unit },
	{ "unchanged_optional_units", key_each, .take = take_policy_watch_optional_unit },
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
