#include "fuzz/learn/model/c_structs.h"

#include "watch/btf/load.h"
#include "watch/btf/types.h"

#define DEEPEST_MEMBER 3
#define SMALLEST_BY_SIZE 12 /* anything may have the size of a number */

struct c_structs {
	struct types *kernel; /* or NULL */
	GPtrArray *modules;   /* of struct types */
	bool is_built_in;
	GPtrArray *found;
	GStringChunk *strings;
};

struct c_structs *c_structs_new(const struct kernel *kernel, const GPtrArray *modules,
				const char *const *names)
{
	struct c_structs *structs = g_new(struct c_structs, 1);
	struct btf *kernel_btf = btfload_kernel(kernel, NULL);

	*structs = (struct c_structs){ kernel_btf ? types_new(kernel_btf, NULL, NULL) : NULL,
				       g_ptr_array_new_with_free_func((GDestroyNotify)types_free),
				       !*names, g_ptr_array_new_with_free_func(g_free),
				       g_string_chunk_new(1024) };
	for (size_t i = 0; i < modules->len; i++) {
		const struct module *module = modules->pdata[i];
		struct btf *base = NULL;
		struct btf *btf = g_strv_contains(names, module->name)
					  ? btfload_module(module, kernel_btf, &base, NULL)
					  : NULL;

		if (btf)
			g_ptr_array_add(structs->modules, types_new(btf, base, structs->kernel));
	}
	return structs;
}

void c_structs_free(struct c_structs *structs)
{
	if (!structs)
		return;
	g_ptr_array_unref(structs->modules);
	types_free(structs->kernel);
	g_ptr_array_unref(structs->found);
	g_string_chunk_free(structs->strings);
	g_free(structs);
}

/* A member that is a struct gives those of its own, as "outer_inner". Of a union the first wins. */
static void add_members(struct c_structs *structs, struct c_struct *into, struct type type,
			const char *prefix, uint64_t start, unsigned depth)
{
	g_autoptr(GArray) members = type_members(type);

	for (size_t i = 0; i < members->len; i++) {
		const struct type_member *member = &g_array_index(members, struct type_member, i);
		const uint64_t offset = start + member->bit_offset / 8;
		g_autofree char *name = g_strconcat(prefix, member->name, "_", NULL);

		g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
		if (btf_is_composite(member->type.btf) && depth < DEEPEST_MEMBER)
			add_members(structs, into, member->type, name, offset, depth + 1);
		else if (offset < C_STRUCT_MAX_SIZE && !into->members[offset])
			into->members[offset] =
				g_string_chunk_insert_len(structs->strings, name, strlen(name) - 1);
	}
}

/* A struct that only the kernel sees nearly always has a lock, a list or the like of its own. */
static bool is_plain(struct type type, unsigned depth)
{
	g_autoptr(GArray) members = type_members(type);
	bool plain = depth <= DEEPEST_MEMBER && !g_str_equal(type.name, "list_head") &&
		     !strstr(type.name, "spinlock") && !strstr(type.name, "atomic");

	for (size_t i = 0; plain && i < members->len; i++)
		plain = is_plain(g_array_index(members, struct type_member, i).type, depth + 1);
	return plain;
}

static bool has_room_for_pointer(struct type type, unsigned offset)
{
	g_autoptr(GArray) members = type_members(type);

	for (size_t i = 0; i < members->len; i++) {
		const struct type_member *member = &g_array_index(members, struct type_member, i);
		const uint64_t start = member->bit_offset / 8;

		if (start <= offset && offset + sizeof(uint64_t) <= start + type_size(member->type))
			return true;
	}
	return false;
}

static bool fits(struct type type, const struct c_struct_query *query)
{
	bool is_fit = btf_is_struct(type.btf) && *type.name && type_size(type) == query->size &&
		      is_plain(type, 0);

	for (size_t i = 0; is_fit && i < query->pointers->len; i++)
		is_fit = has_room_for_pointer(type, g_array_index(query->pointers, unsigned, i));
	return is_fit;
}

static bool find_parameter(const struct types *types, const struct c_struct_query *query,
			   struct type *found)
{
	struct type function;

	if (types_find(types, TYPES_FUNCTION, query->function, &function) != TYPES_ONE)
		return false;
	for (size_t i = 0; i < btf_vlen(function.btf); i++) {
		const struct type pointer = type_follow(function, btf_params(function.btf)[i].type);

		if (btf_is_ptr(pointer.btf) &&
		    fits(*found = type_follow(pointer, pointer.btf->type), query))
			return true;
	}
	return false;
}

static bool find_only(const struct types *types, const struct c_struct_query *query,
		      struct type *found)
{
	g_autoptr(GArray) tags = types_list_tags(types);
	size_t count = 0;

	for (size_t i = 0; query->size >= SMALLEST_BY_SIZE && i < tags->len; i++) {
		const struct type type = g_array_index(tags, struct type, i);

		if (fits(type, query) && type_is_from_module(type) && ++count)
			*found = type;
	}
	return count == 1;
}

const struct c_struct *c_structs_find(struct c_structs *structs, const struct c_struct_query *query)
{
	struct type type;
	bool is_found = structs->is_built_in && structs->kernel &&
			find_parameter(structs->kernel, query, &type);

	for (size_t i = 0; !is_found && i < structs->modules->len; i++)
		is_found = find_parameter(structs->modules->pdata[i], query, &type) ||
			   find_only(structs->modules->pdata[i], query, &type);
	if (!is_found)
		return NULL;

	struct c_struct *found = g_new0(struct c_struct, 1);
	found->name = type.name;
	add_members(structs, found, type, "", 0, 0);
	g_ptr_array_add(structs->found, found);
	return found;
}
