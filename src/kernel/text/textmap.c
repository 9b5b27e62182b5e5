#include "kernel/text/textmap.h"

#include "arch/abi.h"
#include "base/failure.h"

#include <string.h>

#define INIT_FUNCTION "init_module"
#define KERNEL_SPAN (1u << 28)
#define MODULES_END (0xffu << 24) /* above it is what is no edge */

struct function {
	uint64_t location; /* an address, until the start of the text is known */
	const char *name, *module;
};

/* Init code has no location. */
struct init_function {
	int64_t distance; /* from the module's init function */
	struct textmap_function function;
};

struct textmap {
	GStringChunk *names;
	GArray *functions; /* by location */
	GArray *sections, *init_functions;
	uint64_t start, end;
	uint32_t module_bytes; /* so far */
};

static struct textmap *textmap_new(void)
{
	struct textmap *map = g_new0(struct textmap, 1);

	map->names = g_string_chunk_new(1 << 16);
	map->functions = g_array_new(false, false, sizeof(struct function));
	map->sections = g_array_new(false, false, sizeof(struct textmap_section));
	map->init_functions = g_array_new(false, false, sizeof(struct init_function));
	return map;
}

void textmap_free(struct textmap *map)
{
	if (!map)
		return;
	g_string_chunk_free(map->names);
	g_array_unref(map->functions);
	g_array_unref(map->sections);
	g_array_unref(map->init_functions);
	g_free(map);
}

static const char *keep_name(struct textmap *map, const char *name)
{
	return g_strcanon(g_string_chunk_insert(map->names, name),
			  G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.$", '?');
}

static void add_function(struct textmap *map, uint64_t location, const char *name,
			 const char *module)
{
	/* Padding before a function, and local labels. */
	if (!*name || object_names_padding(name) || g_str_has_prefix(name, ".L"))
		return;
	struct function function = { location, keep_name(map, name), module };
	g_array_append_val(map->functions, function);
}

static void add_kernel_symbol(struct textmap *map, uint64_t address, const char *name)
{
	if (!strcmp(name, "_stext"))
		map->start = address;
	else if (!strcmp(name, TEXTMAP_LAST_SYMBOL))
		map->end = address;
	/* The linker's marks share an address with a function, whose name they would hide. */
	else if (!g_str_has_suffix(name, "_text_start") && !g_str_has_suffix(name, "_text_end"))
		add_function(map, address, name, NULL);
}

/* Of two names for one place the later is used, so the plainer one sorts last. */
static int compare_functions(const void *a, const void *b)
{
	const struct function *x = a, *y = b;

	if (x->location != y->location)
		return x->location < y->location ? -1 : 1;
	int underscores = (int)strspn(y->name, "_") - (int)strspn(x->name, "_");
	return underscores ? underscores : strcmp(x->name, y->name);
}

static struct textmap *finish_kernel(struct textmap *unfinished, GError **err)
{
	g_autoptr(Textmap) map = unfinished;
	struct function *functions = (struct function *)map->functions->data;
	size_t kept = 0;

	if (map->start < ARCH_KERNEL_START || map->end <= map->start ||
	    map->end - map->start > KERNEL_SPAN)
		return fail_null(err, FAILURE_INPUT,
				 "the kernel's symbols do not say where its text is; build it with "
				 "CONFIG_KALLSYMS=y, or give the build folder with its vmlinux");
	for (size_t i = 0; i < map->functions->len; i++) {
		if (functions[i].location < map->start || functions[i].location >= map->end)
			continue;
		functions[kept] = functions[i];
		functions[kept++].location -= map->start;
	}
	g_array_set_size(map->functions, kept);
	g_array_sort(map->functions, compare_functions);
	return g_steal_pointer(&map);
}

struct textmap *textmap_from_vmlinux(const struct object *vmlinux, GError **err)
{
	struct textmap *map = textmap_new();
	struct object_section section;
	struct object_symbol symbol;

	for (size_t i = 0; object_symbol(vmlinux, i, &symbol); i++)
		if (object_section(vmlinux, symbol.section, &section) && section.is_code)
			add_kernel_symbol(map, symbol.value, symbol.name);
	return finish_kernel(map, err);
}

struct textmap *textmap_from_kallsyms(const char *text, GError **err)
{
	struct textmap *map = textmap_new();
	g_autofree char *copy = g_strdup(text);
	char *rest = copy;

	/* "ffffffff81000000 T _stext" */
	for (char *line; (line = strsep(&rest, "\n"));) {
		uint64_t address = g_ascii_strtoull(line, &line, 16);

		if (strlen(line) > 3 && strchr("tTwW", line[1]))
			add_kernel_symbol(map, address, line + 3);
	}
	return finish_kernel(map, err);
}

/* Local symbols come first in a file, so a function's own name comes before INIT_FUNCTION. */
static void add_init_functions(struct textmap *map, const struct object *object, const char *module,
			       const struct object_symbol *init)
{
	struct object_symbol symbol;

	for (size_t i = 0; object_symbol(object, i, &symbol); i++) {
		if (symbol.section != init->section || !symbol.size ||
		    object_names_padding(symbol.name))
			continue;
		struct init_function added = { symbol.value - init->value,
					       { keep_name(map, symbol.name), module,
						 .size = symbol.size } };
		g_array_append_val(map->init_functions, added);
	}
}

bool textmap_add_module(struct textmap *map, const struct module *module, GError **err)
{
	const char *name = g_string_chunk_insert(map->names, module->name);
	uint32_t base = KERNEL_SPAN + map->module_bytes, used = 0;
	g_autoptr(GArray) locations = g_array_new(false, true, sizeof(uint32_t)); /* by section */
	struct object_section section;
	struct object_symbol symbol;

	for (size_t i = 0; object_section(module->object, i, &section); i++) {
		g_array_set_size(locations, i + 1);
		/* Init code is freed after the load, and its memory goes to other code. */
		if (!section.is_code || !section.size || g_str_has_prefix(section.name, ".init"))
			continue;
		if (section.size > MODULES_END - base - used)
			return fail(err, FAILURE_INPUT, "%s: the modules have over %u MiB of code",
				    module->path, (MODULES_END - KERNEL_SPAN) >> 20);
		struct textmap_section added = { name,
						 g_string_chunk_insert(map->names, section.name),
						 base + used, section.size };
		g_array_append_val(map->sections, added);
		g_array_index(locations, uint32_t, i) = added.location;
		used += section.size;
	}
	for (size_t i = 0; object_symbol(module->object, i, &symbol); i++) {
		const uint32_t start = symbol.section < locations->len
					       ? g_array_index(locations, uint32_t, symbol.section)
					       : 0;

		if (start && symbol.value < used)
			add_function(map, start + symbol.value, symbol.name, name);
		else if (!start && g_str_equal(symbol.name, INIT_FUNCTION))
			add_init_functions(map, module->object, name, &symbol);
	}
	map->module_bytes += used;
	g_array_sort(map->functions, compare_functions);
	return true;
}

const GArray *textmap_sections(const struct textmap *map)
{
	return map->sections;
}

size_t textmap_count_up_to(const struct textmap *map, uint32_t location)
{
	const struct function *functions = (const struct function *)map->functions->data;
	size_t low = 0, high = map->functions->len;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (functions[middle].location <= location)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const char *textmap_function(const struct textmap *map, uint32_t location, const char **module)
{
	const struct function *functions = (const struct function *)map->functions->data;
	const size_t count = textmap_count_up_to(map, location);

	*module = count ? functions[count - 1].module : NULL;
	return count ? functions[count - 1].name : NULL;
}

uint64_t textmap_find(const struct textmap *map, const char *name)
{
	const struct function *functions = (const struct function *)map->functions->data;

	for (size_t i = 0; i < map->functions->len && !functions[i].module; i++)
		if (g_str_equal(functions[i].name, name))
			return map->start + functions[i].location;
	return 0;
}

size_t textmap_function_count(const struct textmap *map)
{
	return map->functions->len;
}

/* Where the kernel's text, or the module's section, that holds @function ends. */
static uint32_t end_of_section(const struct textmap *map, const struct function *function)
{
	if (!function->module)
		return map->end - map->start;
	for (size_t i = 0; i < map->sections->len; i++) {
		const struct textmap_section *section =
			&g_array_index(map->sections, struct textmap_section, i);

		if (function->location - section->location < section->size)
			return section->location + section->size;
	}
	return function->location;
}

struct textmap_function textmap_function_by_index(const struct textmap *map, size_t index)
{
	const struct function *functions = (const struct function *)map->functions->data;
	const struct function *function = &functions[index];
	uint64_t end = end_of_section(map, function);
	size_t next = index + 1;

	while (next < map->functions->len && functions[next].location == function->location)
		next++;
	if (next < map->functions->len)
		end = MIN(end, functions[next].location);
	return (struct textmap_function){
		.name = function->name,
		.module = function->module,
		.location = function->location,
		.size = end - function->location,
		.is_alias = next > index + 1,
	};
}

struct textmap_function textmap_init_function(const struct textmap *map, const char *module,
					      int64_t distance, uint32_t *offset)
{
	for (size_t i = 0; i < map->init_functions->len; i++) {
		const struct init_function *init =
			&g_array_index(map->init_functions, struct init_function, i);

		if ((uint64_t)(distance - init->distance) < init->function.size &&
		    g_str_equal(init->function.module, module)) {
			*offset = distance - init->distance;
			return init->function;
		}
	}
	return (struct textmap_function){ 0 };
}

uint64_t textmap_start(const struct textmap *map)
{
	return map->start;
}

uint32_t textmap_size(const struct textmap *map)
{
	return map->end - map->start;
}
