#include "watch/suggest.h"

#include "watch/btf/member.h"
#include "watch/field.h"

#include <string.h>

#define MAX_DEPTH 3        /* of embedded structs */
#define MAX_ELEMENTS 4     /* a longer array is a buffer or a table */
#define MAX_VISITS 20000   /* of members, for one function */
#define SMALL_STRUCT 256   /* bytes */
#define SHARED_STRUCT 2048 /* a larger one behind a pointer is a namespace, device or task */

/* A candidate's cost is its rank plus what it takes to get there. The cheapest come first. */
enum cost {
	RANK_STATE = 0,
	RANK_ENUM = 4,
	RANK_TINY = 8, /* bitfields, bools and bytes */
	RANK_FLAGS = 9,
	RANK_SMALL = 20,
	RANK_QUANTITY = 28,
	RANK_NEVER = -1,

	COST_EMBEDDED = 3,
	COST_FOREIGN = 10, /* the object is not the function's own */
	COST_HOP = 100,
};

/* Words of a name, between underscores. */
static const char *const state_words[] = { "state", "stage",    "step",   "mode",
					   "phase", "progress", "status", NULL };
static const char *const flag_words[] = { "flags", "flag", NULL };
static const char *const quantity_words[] = {
	"count", "cnt", "len", "size", "seq",  "time",    "stamp", "tstamp", "bytes", "id",  "hash",
	"max",   "min", "nr",  "num",  "segs", "retries", "shift", "ratio",  "ttl",   "cpu", NULL
};
static const char *const unwanted_words[] = { "lock",     "ref",  "refs",    "refcnt",
					      "refcount", "pad",  "padding", "unused",
					      "reserved", "rsvd", NULL };
/* Of the kernel's structs that only hold an object in place. */
static const char *const plumbing_words[] = {
	"lock",      "spinlock", "rwlock", "seqlock", "seqcount",   "lockdep",  "lockref", "mutex",
	"semaphore", "refcount", "kref",   "ref",     "atomic",     "atomic64", "list",    "head",
	"node",      "work",     "timer",  "hrtimer", "completion", "kobject",  NULL
};

struct candidate {
	char *text;
	int cost;
	bool is_own;
};

/* A struct on the way. */
struct place {
	const char *path; /* ends with -> or . */
	struct type type;
	int cost;
	unsigned depth;
	bool is_own, is_generous;
	const char *seen; /* the name of an embedded struct that has been searched; or NULL */
};

struct hop {
	char *text;
	struct type target;
};

struct search {
	const struct function *function;
	char *prefix; /* of the function's name, with its underscore */
	GArray *candidates, *hops;
	size_t visits;
};

/* A word may end in digits, as pad2 does. */
static bool has_word(const char *name, const char *const *words)
{
	for (size_t length; *name; name += length + !!name[length]) {
		length = strcspn(name, "_");
		for (const char *const *word = words; *word; word++) {
			size_t size = strlen(*word);

			if (!g_ascii_strncasecmp(name, *word, size) &&
			    size + strspn(name + size, G_CSET_DIGITS) == length)
				return true;
		}
	}
	return false;
}

static int rank_of(const struct place *place, const struct type_member *member)
{
	uint64_t bits = member->bit_count ? member->bit_count : type_size(member->type) * 8;

	if (has_word(member->name, state_words) && !has_word(member->name, quantity_words))
		return RANK_STATE;
	if (has_word(member->name, unwanted_words))
		return RANK_NEVER;
	if (btf_is_any_enum(member->type.btf))
		return RANK_ENUM;
	if (has_word(member->name, flag_words))
		return RANK_FLAGS;
	if (bits > 32)
		return place->is_generous ? RANK_QUANTITY : RANK_NEVER;
	if (bits > 1 && has_word(member->name, quantity_words))
		return RANK_QUANTITY;
	return bits <= 8 ? RANK_TINY : RANK_SMALL;
}

static void add_candidate(struct search *search, const struct place *place, int rank,
			  const char *name, const char *suffix)
{
	if (rank == RANK_NEVER)
		return;
	struct candidate candidate = { g_strconcat(place->path, name, suffix, NULL),
				       place->cost + rank, place->is_own };
	g_array_append_val(search->candidates, candidate);
}

static void add_elements(struct search *search, const struct place *place,
			 const struct type_member *array)
{
	const struct btf_array *shape = btf_array(array->type.btf);
	struct type_member element = { .name = array->name,
				       .type = type_follow(array->type, shape->type) };

	if (!place->is_generous || shape->nelems > MAX_ELEMENTS || !type_is_integer(element.type) ||
	    rank_of(place, &element) == RANK_NEVER)
		return;
	for (unsigned i = 0; i < shape->nelems; i++) {
		g_autofree char *index = g_strdup_printf("[%u]", i);

		add_candidate(search, place, RANK_QUANTITY, array->name, index);
	}
}

static bool is_plumbing(struct type type)
{
	return !type_is_from_module(type) && has_word(type.name, plumbing_words);
}

static void note_hop(struct search *search, const struct place *place,
		     const struct type_member *pointer)
{
	struct type target = type_follow(pointer->type, pointer->type.btf->type);

	/* What is const is a table of operations, and what is of the same type a neighbour. */
	if (!search->hops || !btf_is_struct(target.btf) || target.is_const || is_plumbing(target) ||
	    target.btf == place->type.btf ||
	    (type_size(target) > SHARED_STRUCT && !type_is_from_module(target)))
		return;
	struct hop hop = { g_strconcat(place->path, pointer->name, NULL), target };
	g_array_append_val(search->hops, hop);
}

static void search_struct(struct search *search, const struct place *place);

static void search_member(struct search *search, const struct place *place,
			  const struct type_member *member)
{
	struct type type = member->type;

	if (type_is_integer(type)) {
		add_candidate(search, place, rank_of(place, member), member->name, "");
	} else if (btf_is_ptr(type.btf)) {
		note_hop(search, place, member);
	} else if (btf_is_array(type.btf)) {
		add_elements(search, place, member);
	} else if (!strcmp(type.name, "atomic_t") && has_word(member->name, state_words)) {
		add_candidate(search, place, RANK_STATE, member->name, ".counter");
	} else if (place->depth < MAX_DEPTH && !is_plumbing(type) &&
		   g_strcmp0(type.name, place->seen) != 0) {
		g_autofree char *path = g_strconcat(place->path, member->name, ".", NULL);
		struct place inner = *place;

		inner.path = path;
		inner.type = type;
		inner.cost += COST_EMBEDDED;
		inner.depth++;
		search_struct(search, &inner);
	}
}

/*
 * A first member such as __sk_common is not meant to be named: its fields count as the struct's
 * own, under the names that the source uses (see member.h). False if @members has no such.
 */
static bool search_common(struct search *search, const struct place *place, const GArray *members)
{
	const struct type_member *all = (const struct type_member *)members->data;
	const char *model = NULL;

	for (size_t i = 1; !model && i < members->len; i++)
		if (*all[i].name != '_' && strchr(all[i].name, '_'))
			model = all[i].name;
	if (!model || !g_str_has_prefix(all->name, "__") || !btf_is_struct(all->type.btf) ||
	    is_plumbing(all->type))
		return false;

	g_autoptr(GArray) common = type_members(all->type);
	for (size_t i = 0; i < common->len; i++) {
		struct type_member member = g_array_index(common, struct type_member, i), found;
		const char *rest = strchr(member.name, '_');
		g_autofree char *alias = g_strdup_printf("%.*s%s", (int)strcspn(model, "_"), model,
							 rest ? rest : "");
		g_autofree char *whole = g_strconcat(all->name, ".", member.name, NULL);

		if (!type_is_integer(member.type))
			continue;
		bool is_alias = member_find(place->type, alias, &found, NULL) &&
				found.bit_offset == member.bit_offset;
		add_candidate(search, place, rank_of(place, &member), is_alias ? alias : whole, "");
	}
	return true;
}

static void search_struct(struct search *search, const struct place *place)
{
	g_autoptr(GArray) members = type_members(place->type);

	for (size_t i = search_common(search, place, members);
	     i < members->len && search->visits++ < MAX_VISITS; i++)
		search_member(search, place, &g_array_index(members, struct type_member, i));
}

/* What @pointer leads to, and the struct around that: tcp_* takes a sock that is a tcp_sock. */
static void search_object(struct search *search, const char *pointer, struct type type, int cost)
{
	const struct types *types = search->function->prototype.types;
	g_autofree char *path = g_strconcat(pointer, "->", NULL);
	g_autofree char *name = g_strconcat(type.name, "_", NULL);
	bool is_own = type_is_from_module(type) || g_str_has_prefix(name, search->prefix);
	struct type outer;
	bool has_outer = !is_own && types_find_outer(types, search->prefix, type, &outer);
	struct place place = {
		.path = path,
		.type = type,
		.cost = cost + (is_own || has_outer ? 0 : COST_FOREIGN),
		.is_own = (is_own || has_outer) && cost < COST_HOP,
		.is_generous = is_own && type_size(type) <= SMALL_STRUCT,
	};

	if (!is_own && is_plumbing(type))
		return;
	search_struct(search, &place);
	if (!has_outer)
		return;
	g_autofree char *cast = g_strdup_printf("((struct %s *)%s)->", outer.name, pointer);
	place.path = cast;
	place.type = outer;
	place.seen = type.name;
	search_struct(search, &place);
}

static void search_arguments(struct search *search)
{
	struct function_argument argument;

	for (size_t i = 0; function_argument(search->function, i, &argument); i++) {
		if (!btf_is_ptr(argument.type.btf) || !*argument.name)
			continue;
		struct type target = type_follow(argument.type, argument.type.btf->type);
		if (btf_is_composite(target.btf)) {
			search_object(search, argument.name, target, 0);
		} else if (btf_is_any_enum(target.btf) ||
			   (type_is_integer(target) && has_word(argument.name, state_words))) {
			struct place place = { .path = "*", .cost = COST_FOREIGN };

			add_candidate(search, &place, RANK_ENUM, argument.name, "");
		}
	}
}

static int compare_candidates(const void *a, const void *b)
{
	return ((const struct candidate *)a)->cost - ((const struct candidate *)b)->cost;
}

static void clear_candidate(void *candidate)
{
	g_free(((struct candidate *)candidate)->text);
}

static void clear_hop(void *hop)
{
	g_free(((struct hop *)hop)->text);
}

static char *prefix_of(const char *function)
{
	function += strspn(function, "_");
	if (g_str_has_prefix(function, "do_"))
		function += strlen("do_");
	return g_strdup_printf("%.*s_", (int)strcspn(function, "_"), function);
}

struct watch *suggest_fields(const struct function *function)
{
	g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(struct candidate));
	g_autoptr(GArray) hops = g_array_new(false, false, sizeof(struct hop));
	g_autofree char *prefix = prefix_of(function->name);
	struct search search = { function, prefix, candidates, hops, 0 };

	g_array_set_clear_func(candidates, clear_candidate);
	g_array_set_clear_func(hops, clear_hop);
	search_arguments(&search);
	search.hops = NULL;

	bool has_room = candidates->len < WIRE_MAX_FIELDS;
	for (size_t i = 0; has_room && i < hops->len; i++) {
		const struct hop *hop = &g_array_index(hops, struct hop, i);

		search_object(&search, hop->text, hop->target, COST_HOP);
	}
	g_array_sort(candidates, compare_candidates); /* stable, so ties keep the source's order */

	/* Each goes through its text, which therefore gives the same field when a user types it. */
	g_autoptr(Watch) watch = watch_new(function->name, function->module);
	const struct candidate *sorted = (const struct candidate *)candidates->data;
	for (size_t i = 0; i < candidates->len && !watch->fields->len; i++)
		if (sorted[i].is_own)
			field_add(watch, function, sorted[i].text, NULL);
	for (size_t i = 0; i < candidates->len && watch->fields->len < WIRE_MAX_FIELDS; i++)
		field_add(watch, function, sorted[i].text, NULL);
	return watch->fields->len ? g_steal_pointer(&watch) : NULL;
}
