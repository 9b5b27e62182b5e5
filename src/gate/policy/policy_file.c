/* The keys of a policy file. trapline-policy(5) describes each. */
#include "base/failure.h"
#include "base/text/nearest.h"
#include "base/textfile.h"
#include "gate/policy/allowances.h"
#include "gate/policy/policy.h"
#include "gate/yaml/builtin.h"

#include <string.h>

#define MOST_FILES 32
#define ADDER(function) .take = TEXT_TAKER(policy_adder, function)
#define FIELD(name) .offset = offsetof(struct policy, name)

bool policy_add_file(struct policy *policy, const char *path, GError **err)
{
	g_autofree char *text = textfile_read(path, POLICY_LARGEST, err);

	return text && policy_add_text(policy, text, path, err);
}

bool policy_add_preset(struct policy *policy, const char *name, GError **err)
{
	g_autoptr(GString) all = g_string_new(NULL);
	struct nearest nearest = { .typed = name };
	g_autoptr(GStringChunk) names = g_string_chunk_new(256);

	for (const struct embedded_file *file = gate_presets; file->name; file++) {
		const char *preset =
			g_string_chunk_insert_len(names, file->name, strcspn(file->name, "."));

		if (!g_ascii_strcasecmp(preset, name))
			return policy_add_text(policy, file->start, file->name, err);
		nearest_offer(&nearest, preset);
		g_string_append_printf(all, "%s%s",
				       all->len ? ", " : "; the presets are: ", preset);
	}

	g_autofree char *hint = nearest_hint(&nearest);
	return fail(err, FAILURE_INPUT, "unknown preset \"%s\"%s", name, *hint ? hint : all->str);
}

static GStrv expand_parent(const char *name, const char *file, GError **err)
{
	return strpbrk(name, "./") ? expand_path(name, file, err)
				   : g_strdupv((char *[]){ (char *)name, NULL });
}

static bool add_parent(struct policy *policy, const char *name, GError **err)
{
	if (++policy->parents >= MOST_FILES)
		return fail(err, FAILURE_INPUT,
			    "more than the limit of %d policies; does one extend itself?",
			    MOST_FILES);
	policy->depth++;
	bool added = (strpbrk(name, "./") ? policy_add_file : policy_add_preset)(policy, name, err);
	policy->depth--;
	return added;
}

static GStrv expand_forbidden(const char *text, const char *file, GError **err)
{
	return pattern_paths(text, file, PATTERN_FORBIDS, err);
}

static GStrv expand_excused(const char *text, const char *file, GError **err)
{
	return pattern_paths(text, file, PATTERN_EXCUSES, err);
}

static GStrv expand_socket(const char *text, const char *file, GError **err)
{
	return allowances_is_path(text) ? expand_excused(text, file, err)
					: g_strdupv((char *[]){ (char *)text, NULL });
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
	struct policy *policy = record;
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
		g_ptr_array_add(((struct policy *)record)->budgets, budget);
	}
	return true;
}

static bool read_sources(G_GNUC_UNUSED const struct key *key, const struct node *value,
			 void *record, GError **err)
{
	for (unsigned i = 0; i < node_length(value); i++) {
		struct source *source = source_read(node_item(value, i), err);

		if (!source)
			return false;
		g_ptr_array_add(((struct policy *)record)->sources, source);
	}
	return true;
}

static bool read_load(G_GNUC_UNUSED const struct key *key, const struct node *value, void *record,
		      GError **err)
{
	return plan_read(value, &((struct policy *)record)->load, err);
}

static bool take_allowed(void *values, const char *text, GError **err)
{
	return values_add(values, LIST_ALLOW, text, err);
}

static bool take_denied(void *values, const char *text, GError **err)
{
	return values_add(values, LIST_DENY, text, err);
}

static bool take_excepted(void *values, const char *text, GError **err)
{
	return values_add(values, LIST_EXCEPT, text, err);
}

/* The lists of a rule on values, which the key's offset names; or with no offset, on paths. */
static bool read_lists(const struct key *key, const struct node *value, void *policy, GError **err)
{
	static const struct key values[] = {
		{ "allow", key_each, .take = take_allowed },
		{ "deny", key_each, .take = take_denied },
		{ "deny_except", key_each, .take = take_excepted },
		{ 0 },
	};
	static const struct key paths[] = {
		{ "allow", key_each, FIELD(paths[LIST_ALLOW]), .take = policy_list_path,
		  .expand = expand_excused },
		{ "deny", key_each, FIELD(paths[LIST_DENY]), .take = policy_list_path,
		  .expand = expand_forbidden },
		{ "deny_except", key_each, FIELD(paths[LIST_EXCEPT]), .take = policy_list_path,
		  .expand = expand_excused },
		{ 0 },
	};

	if (value->kind == NODE_MAP && !value->items->len)
		return node_fail(value, err, "%s is empty", key->name);
	return node_read_map(value, key->offset ? values : paths,
			     G_STRUCT_MEMBER_P(policy, key->offset), err);
}

static const struct key keys[] = {
	{ "extends", key_each, ADDER(add_parent), .expand = expand_parent },
	{ "deny", key_each, ADDER(policy_deny) },
	{ "deny_except", key_each, ADDER(policy_deny_except) },
	/* After the denials, so that a name here spares a sibling from them. */
	{ "allow", key_each, ADDER(policy_allow) },
	{ "allow_file", key_each, ADDER(policy_allow_file), .expand = expand_path },
	{ "socket_families", read_lists, FIELD(values[VALUE_FAMILY]) },
	{ "ioctls", read_lists, FIELD(values[VALUE_IOCTL]) },
	{ "clone_flags", read_lists, FIELD(values[VALUE_CLONE]) },
	{ "paths", .read = read_lists },
	{ "budgets", .read = read_budgets },
	{ "load", .read = read_load },
	{ "served", key_number, FIELD(served), 0, PLAN_MOST_REQUESTS },
	{ "settle", key_duration, FIELD(settle) },
	{ "deny_exec", key_each, ADDER(policy_deny_exec) },
	{ "allow_exec", key_each, ADDER(policy_allow_exec) },
	{ "deny_tools", key_switch, FIELD(deny_tools) },
	{ "tools", read_tools, FIELD(tools) },
	{ "runners", read_tools, FIELD(runners) },
	{ "deny_writes", key_switch, FIELD(deny_writes) },
	{ "allow_writes", key_each, ADDER(policy_allow_write), .expand = expand_excused },
	{ "deny_changes", key_switch, FIELD(deny_changes) },
	{ "allow_changes", key_each, ADDER(allowances_add_change) },
	{ "allow_sockets", key_each, ADDER(allowances_add_socket), .expand = expand_socket },
	{ "unchanged", key_each, ADDER(policy_add_unchanged), .expand = expand_forbidden },
	{ "unchanged_units", key_each, ADDER(policy_add_unit) },
	{ "unchanged_optional_units", key_each, ADDER(policy_add_optional_unit) },
	{ "unchanged_nftables", key_switch, FIELD(unchanged_nftables) },
	{ "source", .read = read_sources },
	{ "expect_exit", key_number, FIELD(expect_exit), 0, 255 },
	{ "pass_exit", key_switch, FIELD(pass_exit) },
	{ "block", key_switch, FIELD(block) },
	{ "timeout", key_duration, FIELD(timeout) },
	{ 0 },
};

bool policy_add_text(struct policy *policy, const char *text, const char *path, GError **err)
{
	g_autoptr(Node) root = node_parse(text, path, err);

	if (!policy->depth)
		policy->parents = 0;
	/* It would pass anything, and is more likely a file that was lost. */
	if (root && root->kind == NODE_MAP && !root->items->len)
		return fail(err, FAILURE_INPUT, "%s: the policy is empty", path);
	if (root && root->kind != NODE_MAP)
		return node_fail(root, err,
				 "a policy is made of keys such as `allow:`; a plain list of calls "
				 "goes to --allow-file");
	return root && node_read_map(root, keys, policy, err);
}
