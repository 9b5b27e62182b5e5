#include "focus/code.h"

#include "base/order.h"

#include <stdlib.h>
#include <string.h>

static void add_binary(struct code *code, const char *module, const char *path,
		       const struct object *object)
{
	GArray *sections = g_array_new(false, false, sizeof(struct code_section));
	const GArray *all = textmap_sections(code->map);

	code->binaries[code->binary_count++] = (struct code_binary){
		.module = module, .path = path, .object = object, .sections = sections
	};
	for (size_t i = 0; module && i < all->len; i++) {
		const struct textmap_section *its = &g_array_index(all, struct textmap_section, i);
		struct code_section section = { its->name, its->location, its->size, 0 };

		/* A program that unloads a module gives no coverage. */
		if (g_str_equal(its->module, module) && !g_str_has_prefix(its->name, ".exit"))
			g_array_append_val(sections, section);
	}
}

static const struct code_section *section_at(const struct code_binary *binary, uint32_t location)
{
	for (size_t i = 0; i < binary->sections->len; i++) {
		const struct code_section *section =
			&g_array_index(binary->sections, struct code_section, i);

		if (location - section->location < section->size)
			return section;
	}
	return NULL;
}

static bool can_run(const struct code *code, const struct textmap_function *function)
{
	/* gcc and clang each give every file code that registers its globals with KASAN. */
	if (g_str_has_prefix(function->name, "_sub_I_") ||
	    g_str_has_prefix(function->name, "_sub_D_") ||
	    g_str_has_prefix(function->name, "asan.module_"))
		return false;
	for (size_t i = 1; function->module && i < code->binary_count; i++)
		if (section_at(&code->binaries[i], function->location))
			return true;
	return !function->module;
}

static void add_function(struct code *code, GHashTable *by_name,
			 const struct textmap_function *from)
{
	struct code_function *function = &code->functions[code->function_count++];
	char *name = g_string_chunk_insert_len(code->names, from->name,
					       1 + strcspn(from->name + 1, "."));
	struct code_function *first = g_hash_table_lookup(by_name, name);

	*function = (struct code_function){ .name = first ? first->name : name,
					    .module = from->module,
					    .location = from->location,
					    .size = from->size,
					    .same_name = first ? first->same_name : function };
	if (first)
		first->same_name = function;
	else
		g_hash_table_insert(by_name, name, function);
}

struct code *code_new(const struct kernel *kernel, const GPtrArray *modules,
		      const struct textmap *map, GPtrArray *notes)
{
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	size_t module_count = modules ? modules->len : 0;
	struct code_section text = { .name = ".text", .address = textmap_start(map) };
	struct code *code = g_new(struct code, 1);

	*code = (struct code){
		.kernel = kernel,
		.map = map,
		.names = g_string_chunk_new(1 << 16),
		.functions = g_new(struct code_function, textmap_function_count(map)),
		.binaries = g_new(struct code_binary, 1 + module_count),
		.notes = notes,
	};
	add_binary(code, NULL, kernel->path, kernel->vmlinux);
	for (size_t i = 0; i < module_count; i++) {
		const struct module *module = modules->pdata[i];

		add_binary(code, module->name, module->path, module->object);
	}
	for (size_t i = 0; i < textmap_function_count(map); i++) {
		struct textmap_function function = textmap_function_by_index(map, i);

		if (!function.module)
			text.size = function.location + function.size;
		if (!function.is_alias && function.size && can_run(code, &function))
			add_function(code, by_name, &function);
	}
	g_array_append_val(code->binaries[0].sections, text);
	return code;
}

void code_free(struct code *code)
{
	if (!code)
		return;
	for (size_t i = 0; i < code->binary_count; i++) {
		g_array_unref(code->binaries[i].sections);
		debuginfo_free(code->binaries[i].info);
	}
	g_free(code->binaries);
	g_free(code->functions);
	g_string_chunk_free(code->names);
	g_free(code);
}

void code_note(struct code *code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_ptr_array_add(code->notes, g_strdup_vprintf(format, arguments));
	va_end(arguments);
}

struct debuginfo *code_debuginfo(struct code_binary *binary)
{
	if (binary->info_was_sought)
		return binary->info;
	binary->info_was_sought = true;
	binary->info = debuginfo_open(binary->object);
	for (size_t i = 0; binary->info && binary->module && i < binary->sections->len; i++) {
		struct code_section *section =
			&g_array_index(binary->sections, struct code_section, i);

		section->address = debuginfo_section(binary->info, section->name);
	}
	return binary->info;
}

static int compare_location(const void *key, const void *item)
{
	const struct code_function *function = item;

	return order_span(*(const uint32_t *)key, function->location, function->size);
}

struct code_function *code_at(const struct code *code, uint32_t location)
{
	return code->function_count ? bsearch(&location, code->functions, code->function_count,
					      sizeof(*code->functions), compare_location)
				    : NULL;
}

struct code_function *code_at_address(const struct code *code, const struct code_binary *binary,
				      uint64_t address)
{
	for (size_t i = 0; i < binary->sections->len; i++) {
		const struct code_section *section =
			&g_array_index(binary->sections, struct code_section, i);

		if (section->address && address - section->address < section->size)
			return code_at(code, section->location + (address - section->address));
	}
	return NULL;
}

static int unit_of(const struct code_binary *binary, const struct code_function *function)
{
	const struct code_section *section = section_at(binary, function->location);

	return debuginfo_unit_at(binary->info,
				 section->address + (function->location - section->location));
}

void code_choose(struct code_function *function, const struct code_binary *binary, unsigned weight)
{
	struct code_function *part = function;

	do {
		if (part->weight < weight && part->module == function->module &&
		    (!binary || unit_of(binary, part) == unit_of(binary, function)))
			part->weight = weight;
		part = part->same_name;
	} while (part != function);
}
