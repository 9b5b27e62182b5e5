#include "watch/btf/types.h"

#include <string.h>

/* Only BTF with a loop in it comes near these. */
#define MAX_DEPTH 16
#define MAX_MEMBERS 4096

#define SEVERAL UINT32_MAX /* in place of an id */

struct types {
	struct btf *btf, *own_base;
	const struct types *kernel; /* NULL in the kernel's own */
	GHashTable *ids[TYPES_SPACES];
};

/* Names end up in messages, reports and expressions. */
const char *type_string(struct type from, uint32_t offset)
{
	const char *name = btf__name_by_offset(from.types->btf, offset);

	return name && !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_ ")] ? name
											 : "?";
}

static struct type type_as_is(const struct types *types, uint32_t id)
{
	struct type type = { types, btf__type_by_id(types->btf, id), "", false };

	if (!type.btf)
		type.btf = btf__type_by_id(types->btf, 0);
	type.name = type_string(type, type.btf->name_off);
	return type;
}

uint64_t type_enumerator(struct type type, size_t index, const char **name)
{
	if (btf_is_enum64(type.btf)) {
		*name = type_string(type, btf_enum64(type.btf)[index].name_off);
		return btf_enum64_value(&btf_enum64(type.btf)[index]);
	}
	const struct btf_enum *each = &btf_enum(type.btf)[index];
	*name = type_string(type, each->name_off);
	return btf_kflag(type.btf) ? (uint64_t)(int64_t)each->val : (uint32_t)each->val;
}

/* Tells two things of one name apart. BTF may hold one struct twice, and that is no conflict. */
static uint64_t fingerprint(struct type type, enum types_space space, const char *name)
{
	const char *each;

	for (size_t i = 0; space == TYPES_ENUMERATOR && i < btf_vlen(type.btf); i++) {
		uint64_t value = type_enumerator(type, i, &each);

		if (!strcmp(each, name))
			return value;
	}
	return space == TYPES_TAG ? (uint64_t)type.btf->info << 32 | type.btf->size : 0;
}

static void add_name(struct types *types, enum types_space space, const char *name, uint32_t id)
{
	uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(types->ids[space], name));

	if (!*name || known == SEVERAL)
		return;
	if (!known || fingerprint(type_as_is(types, known), space, name) !=
			      fingerprint(type_as_is(types, id), space, name))
		g_hash_table_insert(types->ids[space], (char *)name,
				    GUINT_TO_POINTER(known ? SEVERAL : id));
}

static bool has_body(const struct btf_type *btf)
{
	return (btf_is_composite(btf) || btf_is_any_enum(btf)) && btf_vlen(btf);
}

struct types *types_new(struct btf *btf, struct btf *own_base, const struct types *kernel)
{
	struct types *types = g_new(struct types, 1);
	const struct btf *base = btf__base_btf(btf);

	*types = (struct types){ .btf = btf, .own_base = own_base, .kernel = kernel };
	for (size_t i = 0; i < TYPES_SPACES; i++)
		types->ids[i] = g_hash_table_new(g_str_hash, g_str_equal);
	for (uint32_t id = base ? btf__type_cnt(base) : 1; id < btf__type_cnt(btf); id++) {
		struct type type = type_as_is(types, id);
		const char *name;

		if (btf_is_func(type.btf))
			add_name(types, TYPES_FUNCTION, type.name, id);
		else if (btf_is_typedef(type.btf) || btf_is_int(type.btf))
			add_name(types, TYPES_PLAIN, type.name, id);
		else if (has_body(type.btf))
			add_name(types, TYPES_TAG, type.name, id);
		for (size_t i = 0; btf_is_any_enum(type.btf) && i < btf_vlen(type.btf); i++) {
			type_enumerator(type, i, &name);
			add_name(types, TYPES_ENUMERATOR, name, id);
		}
	}
	return types;
}

void types_free(struct types *types)
{
	if (!types)
		return;
	for (size_t i = 0; i < TYPES_SPACES; i++)
		g_hash_table_unref(types->ids[i]);
	btf__free(types->btf);
	btf__free(types->own_base);
	g_free(types);
}

struct type type_follow(struct type from, uint32_t id)
{
	struct type type = type_as_is(from.types, id), defined;
	const char *alias = "";
	bool is_const = false;

	for (size_t depth = 0; btf_is_mod(type.btf) || btf_is_typedef(type.btf); depth++) {
		is_const |= btf_is_const(type.btf);
		if (btf_is_typedef(type.btf))
			alias = type.name;
		type = type_as_is(from.types, depth < MAX_DEPTH ? type.btf->type : 0);
	}
	/* A module may know only the name of a struct, and its .BTF.base never has members. */
	if ((btf_is_fwd(type.btf) || btf_is_composite(type.btf) || btf_is_any_enum(type.btf)) &&
	    !has_body(type.btf) &&
	    types_find(from.types, TYPES_TAG, type.name, &defined) == TYPES_ONE)
		type = defined;
	if (!*type.name)
		type.name = alias;
	type.is_const = is_const;
	return type;
}

enum types_found types_find(const struct types *types, enum types_space space, const char *name,
			    struct type *type)
{
	uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(types->ids[space], name));

	if (!id && types->kernel && space != TYPES_FUNCTION)
		return types_find(types->kernel, space, name, type);
	if (!id || id == SEVERAL)
		return id ? TYPES_SEVERAL : TYPES_NONE;
	*type = type_as_is(types, id);
	if (space == TYPES_FUNCTION)
		*type = type_follow(*type, type->btf->type);
	else if (space == TYPES_PLAIN)
		*type = type_follow(*type, id);
	return space != TYPES_FUNCTION || btf_is_func_proto(type->btf) ? TYPES_ONE : TYPES_NONE;
}

void types_offer(const struct types *types, enum types_space space, struct nearest *nearest)
{
	GHashTableIter iter;

	for (; types; types = types->kernel) {
		g_hash_table_iter_init(&iter, types->ids[space]);
		for (void *name; g_hash_table_iter_next(&iter, &name, NULL);)
			nearest_offer(nearest, name);
	}
}

GArray *types_list_tags(const struct types *types)
{
	GArray *tags = g_array_new(false, false, sizeof(struct type));
	GHashTableIter iter;
	struct type type;

	g_hash_table_iter_init(&iter, types->ids[TYPES_TAG]);
	for (void *name; g_hash_table_iter_next(&iter, &name, NULL);)
		if (types_find(types, TYPES_TAG, name, &type) == TYPES_ONE)
			g_array_append_val(tags, type);
	return tags;
}

bool type_first_embedded(struct type type, struct type *inner)
{
	if (!btf_is_struct(type.btf) || !btf_vlen(type.btf) || btf_member_bit_offset(type.btf, 0))
		return false;
	*inner = type_follow(type, btf_members(type.btf)->type);
	return btf_is_struct(inner->btf);
}

static bool starts_with(struct type type, struct type inner)
{
	for (size_t depth = 0; depth < MAX_DEPTH && type_first_embedded(type, &type); depth++)
		if (!strcmp(type.name, inner.name))
			return true;
	return false;
}

static bool is_smaller(struct type a, struct type b)
{
	return a.btf->size != b.btf->size ? a.btf->size < b.btf->size : strcmp(a.name, b.name) < 0;
}

bool types_find_outer(const struct types *types, const char *prefix, struct type inner,
		      struct type *outer)
{
	bool found = false;
	GHashTableIter iter;
	struct type type;

	for (const struct types *each = types; each && *inner.name; each = each->kernel) {
		g_hash_table_iter_init(&iter, each->ids[TYPES_TAG]);
		for (void *name; g_hash_table_iter_next(&iter, &name, NULL);) {
			if (!g_str_has_prefix(name, prefix) ||
			    types_find(types, TYPES_TAG, name, &type) != TYPES_ONE ||
			    !starts_with(type, inner) || (found && !is_smaller(type, *outer)))
				continue;
			*outer = type;
			found = true;
		}
	}
	return found;
}

uint64_t type_size(struct type type)
{
	uint64_t count = 1;

	for (size_t depth = 0; depth < MAX_DEPTH && btf_is_array(type.btf); depth++) {
		count *= btf_array(type.btf)->nelems;
		type = type_follow(type, btf_array(type.btf)->type);
	}
	if (btf_is_ptr(type.btf))
		return count * sizeof(uint64_t);
	return type_is_integer(type) || btf_is_composite(type.btf) ? count * type.btf->size : 0;
}

bool type_is_integer(struct type type)
{
	return btf_is_int(type.btf) || btf_is_any_enum(type.btf);
}

bool type_is_signed(struct type type)
{
	if (btf_is_int(type.btf))
		return btf_int_encoding(type.btf) & BTF_INT_SIGNED;
	return btf_is_any_enum(type.btf) && btf_kflag(type.btf);
}

bool type_is_from_module(struct type type)
{
	struct type same;

	return type.types->kernel && *type.name &&
	       !types_find(type.types->kernel, TYPES_TAG, type.name, &same) &&
	       !types_find(type.types->kernel, TYPES_PLAIN, type.name, &same);
}

static void add_members(GArray *members, struct type type, uint64_t start, size_t depth,
			size_t *budget)
{
	for (size_t i = 0; btf_is_composite(type.btf) && i < btf_vlen(type.btf) && *budget; i++) {
		const struct btf_member *raw = &btf_members(type.btf)[i];
		struct type_member member = {
			type_string(type, raw->name_off),
			type_follow(type, raw->type),
			start + btf_member_bit_offset(type.btf, i),
			btf_member_bitfield_size(type.btf, i),
		};

		--*budget;
		if (*member.name)
			g_array_append_val(members, member);
		else if (depth < MAX_DEPTH)
			add_members(members, member.type, member.bit_offset, depth + 1, budget);
	}
}

GArray *type_members(struct type type)
{
	GArray *members = g_array_new(false, false, sizeof(struct type_member));
	size_t budget = MAX_MEMBERS;

	add_members(members, type, 0, 0, &budget);
	return members;
}
