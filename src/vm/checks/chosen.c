#include "vm/checks/chosen.h"

#include "base/order.h"

#include <string.h>

void chosen_code_clear(struct chosen_code *code)
{
	g_strfreev(code->modules);
	g_strfreev(code->functions);
	*code = (struct chosen_code){ 0 };
}

bool chosen_code_has_module(const struct chosen_code *code, const char *name)
{
	return name && code->modules && g_strv_contains((const char *const *)code->modules, name);
}

/* Another build may split a function into other parts, such as f.cold and f.part.0. */
static char *name_function(const char *module, const char *function)
{
	return g_strdup_printf("%s%s%.*s", module ?: "", module ? ":" : "",
			       (int)strcspn(function, "."), function);
}

bool chosen_code_has_function(const struct chosen_code *code, const char *module,
			      const char *function)
{
	g_autofree char *name = name_function(module, function);

	return chosen_code_has_module(code, module) ||
	       g_strv_contains((const char *const *)code->functions, name);
}

void chosen_code_copy(struct chosen_code *to, const struct chosen_code *from)
{
	char *none[] = { NULL };

	chosen_code_clear(to);
	*to = (struct chosen_code){ from->checks, from->needed, g_strdupv(from->modules ?: none),
				    .functions = g_strdupv(from->functions ?: none) };
}

bool chosen_code_add_focus(struct chosen_code *code, struct focus *focus,
			   const struct kernel *kernel, const GPtrArray *modules,
			   const struct textmap *map, GError **err)
{
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GStrvBuilder) functions = g_strv_builder_new();

	if (!focus_resolve(focus, kernel, modules, map, notes, err))
		return false;
	g_strv_builder_addv(functions, (const char **)code->functions);
	for (size_t i = 0; i < focus_parts(focus)->len; i++) {
		const struct focus_part *part =
			&g_array_index(focus_parts(focus), struct focus_part, i);
		char *name = name_function(part->module, part->function);

		if (g_hash_table_add(seen, name) && !chosen_code_has_module(code, part->module))
			g_strv_builder_add(functions, name);
	}
	g_strfreev(code->functions);
	code->functions = g_strv_builder_end(functions);
	return true;
}

static int compare_zones(const void *a, const void *b)
{
	const struct wire_zone *x = a, *y = b;

	return ORDER(x->address, y->address);
}

static void add_stretch(GArray *found, uint64_t address, uint32_t size)
{
	struct wire_zone *last =
		found->len ? &g_array_index(found, struct wire_zone, found->len - 1) : NULL;

	if (last && last->address + last->size == address)
		last->size += size;
	else if (address && size)
		g_array_append_vals(found, &(struct wire_zone){ address, .size = size }, 1);
}

static uint64_t address_of(const struct textmap *map, const GArray *zones,
			   const struct textmap_function *function)
{
	for (size_t i = 0; function->module && i < zones->len; i++) {
		const struct wire_zone *zone = &g_array_index(zones, struct wire_zone, i);

		if (function->location - zone->location < zone->size)
			return zone->address + (function->location - zone->location);
	}
	return function->module ? 0 : textmap_start(map) + function->location;
}

GArray *chosen_code_locate(const struct chosen_code *code, const struct textmap *map,
			   const GArray *zones)
{
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	GArray *found = g_array_new(false, false, sizeof(struct wire_zone));

	for (char **name = code->functions; *name; name++)
		g_hash_table_add(names, *name);
	for (size_t i = 0; i < textmap_function_count(map); i++) {
		const struct textmap_function function = textmap_function_by_index(map, i);
		g_autofree char *name =
			*code->functions ? name_function(function.module, function.name) : NULL;

		if (!function.is_alias && (chosen_code_has_module(code, function.module) ||
					   (name && g_hash_table_contains(names, name))))
			add_stretch(found, address_of(map, zones, &function), function.size);
	}
	g_array_sort(found, compare_zones);
	return found;
}
