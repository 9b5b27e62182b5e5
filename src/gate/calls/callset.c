#include "gate/calls/callset.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "base/order.h"
#include "base/text/nearest.h"
#include "gate/yaml/builtin.h"

#include <string.h>

struct callset {
	GHashTable *names;
	bool all;
};

static void *parse_families(G_GNUC_UNUSED void *unused)
{
	return builtin_parse(gate_families);
}

/* "families" or "subjects": a map from a name to its calls. */
static const struct node *section(const char *name)
{
	static GOnce once = G_ONCE_INIT;

	return node_get(g_once(&once, parse_families, NULL), name);
}

struct callset *callset_new(void)
{
	struct callset *set = g_new0(struct callset, 1);

	set->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return set;
}

void callset_free(struct callset *set)
{
	if (set)
		g_hash_table_unref(set->names);
	g_free(set);
}

static bool add_family(struct callset *set, const char *name, GError **err)
{
	const struct node *maps[] = { section("families"), section("subjects") };
	struct nearest nearest = { .typed = name };

	if (!strcmp(name, "all")) {
		set->all = true;
		return true;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
		const struct node *members = node_get(maps[i], name);

		for (unsigned j = 0; members && j < node_length(members); j++)
			g_hash_table_add(set->names, g_strdup(node_item(members, j)->text));
		if (members)
			return true;
		for (unsigned j = 0; j < maps[i]->items->len; j += 2)
			nearest_offer(&nearest,
				      ((const struct node *)maps[i]->items->pdata[j])->text);
	}
	if (nearest.best)
		return fail(err, FAILURE_INPUT, "unknown family \"@%s\"; did you mean \"@%s\"?",
			    name, nearest.best);
	return fail(err, FAILURE_INPUT, "unknown family \"@%s\"; `man trapline-policy` lists them",
		    name);
}

static bool add_name(struct callset *set, const char *name, GError **err)
{
	struct nearest nearest = { .typed = name };
	char spare[ABI_NAME_SIZE];
	uint32_t number;

	if (*name == '@')
		return add_family(set, name + 1, err);
	bool numbered = abi_read_number(name, &number);
	if (numbered || abi_knows(name)) {
		const char *spelt =
			numbered ? abi_spell(slot_of(false, number, 0), number, spare) : name;

		g_hash_table_add(set->names, g_strdup(spelt));
		return true;
	}
	if (strpbrk(name, "*?["))
		return fail(err, FAILURE_INPUT,
			    "\"%s\" is a pattern; name each call, or a family such as @open", name);
	if (node_get(section("families"), name) || node_get(section("subjects"), name))
		return fail(err, FAILURE_INPUT, "unknown call \"%s\"; did you mean \"@%s\"?", name,
			    name);
	for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
		if (abi_name(slot))
			nearest_offer(&nearest, abi_name(slot));

	g_autofree char *hint = nearest_hint(&nearest);
	return fail(err, FAILURE_INPUT, "unknown call \"%s\"%s", name, hint);
}

bool callset_add(struct callset *set, const char *entry, GError **err)
{
	g_autofree char *lower = g_ascii_strdown(entry, -1);
	g_auto(GStrv) names = g_strsplit_set(lower, "+,", -1);

	for (char **name = names; *name; name++) {
		if (!add_name(set, g_strstrip(*name), err)) {
			if (names[1])
				g_prefix_error(err, "in \"%s\": ", entry);
			return false;
		}
	}
	return *names || fail(err, FAILURE_INPUT, "no call is named");
}

void callset_remove(struct callset *set, const char *call)
{
	g_hash_table_remove(set->names, call);
}

bool callset_has(const struct callset *set, const char *call)
{
	return set && (set->all || (call && g_hash_table_contains(set->names, call)));
}

GPtrArray *callset_names(const struct callset *set)
{
	GPtrArray *names = g_ptr_array_new();
	GHashTableIter each;
	void *name;

	g_hash_table_iter_init(&each, set->names);
	while (g_hash_table_iter_next(&each, &name, NULL))
		g_ptr_array_add(names, name);
	g_ptr_array_sort(names, order_items);
	return names;
}

struct count callset_sum(const struct callset *set, const struct counts *counts)
{
	g_autoptr(GPtrArray) all = counts_sorted(counts);
	struct count sum = { 0 };

	for (unsigned i = 0; i < all->len; i++) {
		const struct count *count = all->pdata[i];

		if (callset_has(set, count->call)) {
			sum.made += count->made;
			sum.failed += count->failed;
		}
	}
	return sum;
}

struct count callset_sum_entry(const char *entry, const struct counts *counts)
{
	g_autoptr(Callset) set = callset_new();

	callset_add(set, entry, NULL);
	return callset_sum(set, counts);
}

uint64_t callset_successes(const char *entry, const struct counts *counts)
{
	struct count sum = callset_sum_entry(entry, counts);

	return sum.made - sum.failed;
}

const char *callset_family_of(const char *call)
{
	const GPtrArray *families = section("families")->items;

	for (unsigned i = 0; i < families->len; i += 2)
		if (node_has(families->pdata[i + 1], call))
			return ((const struct node *)families->pdata[i])->text;
	return NULL;
}

const char *callset_sibling(const struct callset *set, const char *call)
{
	const char *family = callset_family_of(call);
	const struct node *members = family ? node_get(section("families"), family) : NULL;

	for (unsigned i = 0; members && i < node_length(members); i++)
		if (callset_has(set, node_item(members, i)->text))
			return node_item(members, i)->text;
	return NULL;
}

bool callset_is_carrier(const char *call)
{
	return g_str_equal(call, "socketcall") || g_str_equal(call, "ipc");
}
