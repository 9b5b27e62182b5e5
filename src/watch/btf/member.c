#include "watch/btf/member.h"

#include "base/failure.h"

#include <string.h>

#define MAX_EMBEDDINGS 8

struct search {
	const char *prefix; /* with its underscore; or NULL if the name has none */
	struct nearest nearest;
	GStringChunk *aliases;
	struct type_member found;
	unsigned count;
	bool wants_hint; /* which takes far longer than the search */
};

static bool has_prefix(const GArray *members, const char *prefix)
{
	for (size_t i = 0; prefix && i < members->len; i++)
		if (g_str_has_prefix(g_array_index(members, struct type_member, i).name, prefix))
			return true;
	return false;
}

static void search_in(struct search *search, const GArray *members, bool as_aliases)
{
	for (size_t i = 0; i < members->len; i++) {
		const struct type_member *member = &g_array_index(members, struct type_member, i);
		const char *name = member->name, *rest = strchr(name, '_');

		if (as_aliases) {
			if (!rest || rest == name)
				continue;
			g_autofree char *alias = g_strconcat(search->prefix, rest + 1, NULL);
			name = g_string_chunk_insert(search->aliases, alias);
		}
		if (!strcmp(name, search->nearest.typed) && !search->count++)
			search->found = *member;
		if (search->wants_hint)
			nearest_offer(&search->nearest, name);
	}
}

/* Each struct of the chain is at offset 0, so the offsets of its members hold for the outermost. */
static void search_chain(struct search *search, struct type type)
{
	bool is_prefix_used = false;

	for (size_t depth = 0; depth < MAX_EMBEDDINGS; depth++) {
		g_autoptr(GArray) members = type_members(type);
		bool uses_prefix = has_prefix(members, search->prefix);

		if (is_prefix_used) {
			search_in(search, members, true);
		} else if (!depth || uses_prefix) {
			search_in(search, members, false);
			if (search->count)
				return;
		}
		is_prefix_used |= uses_prefix;
		if (!type_first_embedded(type, &type))
			return;
	}
}

bool member_find(struct type type, const char *name, struct type_member *member, GError **err)
{
	size_t length = strcspn(name, "_");
	g_autofree char *prefix = length && name[length] ? g_strndup(name, length + 1) : NULL;
	g_autoptr(GStringChunk) aliases = g_string_chunk_new(1024);
	struct search search = { .prefix = prefix, .nearest.typed = name, .aliases = aliases };

	search_chain(&search, type);
	if (search.count == 1) {
		*member = search.found;
		return true;
	}
	if (!err)
		return false;

	search.wants_hint = !search.count;
	search_chain(&search, type);
	g_autofree char *hint = nearest_hint(&search.nearest);
	return fail(err, FAILURE_INPUT, "%s %s has no field \"%s\"%s",
		    btf_is_union(type.btf) ? "union" : "struct", *type.name ? type.name : "{...}",
		    name, *hint ? hint : "; if that is a macro, write what it stands for");
}
