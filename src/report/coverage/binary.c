#include "report/coverage/binary.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "base/text/printable.h"
#include "kernel/files/unpack.h"
#include "kernel/kernel.h"
#include "kernel/vmlinux.h"

#include <stdlib.h>
#include <string.h>

#define RELOCATIONS ".rela"

/* Locations from @location on are at @address. */
struct stretch {
	uint32_t location, size;
	uint64_t address;
};

struct binary {
	char *image; /* its path, or NULL for a module */
	struct object *object;
	struct debuginfo *info;
	GArray *functions; /* by address */
	GArray *stretches;

	bool by_kcov;
	uint64_t kcov_hook;        /* in the kernel, the function that KCOV's points call */
	GHashTable *point_returns; /* in a module, the set of addresses that they return to */
};
typedef struct binary Binary;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Binary, binary_free)

/* The cache's copy outlasts a rebuild, and is where --vmlinux has put its file. */
static bool open_kept(struct binary *binary, const struct store_binary *stored, const char *path)
{
	g_autoptr(Object) vmlinux = vmlinux_kept(stored->digest);
	g_autofree char *in_build = g_build_filename(path, arch_info.boot.image_in_build, NULL);

	if (!(binary->info = debuginfo_open(vmlinux)))
		return false;
	binary->object = g_steal_pointer(&vmlinux);
	binary->image = g_strdup(kernel_is_build_folder(path) ? in_build : path);
	return true;
}

static bool open_kernel(struct binary *binary, const struct store_binary *stored, const char *path,
			GError **err)
{
	if (open_kept(binary, stored, path))
		return true;
	g_autofree char *shown = printable_line(path);
	g_autoptr(Kernel) kernel = kernel_open(path, NULL);

	if (!kernel || !g_str_equal(kernel->digest, stored->digest))
		return fail(err, FAILURE_INPUT,
			    "%s %s the kernel that was fuzzed; give that one to `trapline report "
			    "--kernel`, or resume the campaign",
			    shown, kernel ? "is not" : "no longer holds");
	binary->image = g_strdup(kernel->path);
	binary->object = g_steal_pointer(&kernel->vmlinux);
	return (binary->info = debuginfo_open(binary->object)) ||
	       fail(err, FAILURE_INPUT,
		    "the kernel has no vmlinux with DWARF; for its lines, give that to `trapline "
		    "report --vmlinux`, or fuzz a build with CONFIG_DEBUG_INFO_DWARF5=y");
}

static bool open_module(struct binary *binary, const struct store_binary *stored, const char *path,
			GError **err)
{
	g_autoptr(GBytes) bytes =
		stored->copy ? g_bytes_ref(stored->copy) : unpack_file(path, NULL);
	g_autofree char *digest =
		bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, bytes) : NULL;

	if (g_strcmp0(digest, stored->digest))
		return fail(
			err, FAILURE_INPUT,
			"module %s has changed or gone since it was fuzzed; resume the campaign",
			stored->module);
	binary->object = object_new(bytes);
	return (binary->info = debuginfo_open(binary->object)) ||
	       fail(err, FAILURE_INPUT,
		    "module %s has no DWARF; for its lines, build it with -g and do not strip it",
		    stored->module);
}

static void note_symbol(struct binary *binary, const struct object *object,
			const struct object_symbol *symbol, uint64_t section_start)
{
	struct object_section section;

	object_section(object, symbol->section, &section);
	uint64_t offset = symbol->value - section.address;
	struct binary_function function = { .address = section_start + offset,
					    .size = symbol->size,
					    .name = symbol->name };

	if (binary->image && g_str_equal(symbol->name, "_stext"))
		g_array_append_val(binary->stretches,
				   ((struct stretch){ 0, G_MAXUINT32, function.address }));
	if (g_str_equal(symbol->name, OBJECT_KCOV_HOOK))
		binary->kcov_hook = function.address;
	if (!function.size || offset > section.size || symbol->size > section.size - offset ||
	    object_names_padding(symbol->name))
		return;
	function.code = (const uint8_t *)section.data + offset;
	g_array_append_val(binary->functions, function);
}

static void note_points(struct binary *binary, const struct object_section *relocations)
{
	uint64_t start = debuginfo_section(binary->info, relocations->name + strlen(RELOCATIONS));
	struct object_symbol symbol;
	Elf64_Rela entry;

	for (size_t at = 0; start && at + sizeof(entry) <= relocations->size; at += sizeof(entry)) {
		memcpy(&entry, relocations->data + at, sizeof(entry));
		if (object_symbol(binary->object, ELF64_R_SYM(entry.r_info), &symbol) &&
		    g_str_equal(symbol.name, OBJECT_KCOV_HOOK))
			g_hash_table_add(
				binary->point_returns,
				GSIZE_TO_POINTER(start + arch_read_relocation(&entry).end));
	}
}

/* Two functions that overlap are equal, so an address finds the one that holds it. */
static int compare_functions(const void *a, const void *b)
{
	const struct binary_function *x = a, *y = b;

	return (x->address >= y->address + y->size) - (y->address >= x->address + x->size);
}

static int compare_starts(const void *a, const void *b)
{
	const struct binary_function *x = a, *y = b;

	return x->address != y->address ? (x->address > y->address) * 2 - 1
					: (int)strspn(x->name, "_") - (int)strspn(y->name, "_");
}

static void read_functions(struct binary *binary, const struct object *object)
{
	g_autoptr(GArray) starts = g_array_new(false, false, sizeof(uint64_t)); /* by section */
	struct object_section section;
	struct object_symbol symbol;

	for (size_t i = 0; object_section(object, i, &section); i++) {
		bool measured = section.is_code && section.data &&
				!g_str_has_prefix(section.name, ".init") &&
				!g_str_has_prefix(section.name, ".exit");
		uint64_t start = measured ? debuginfo_section(binary->info, section.name) : 0;

		g_array_append_val(starts, start);
		if (!binary->image && section.data && g_str_has_prefix(section.name, RELOCATIONS))
			note_points(binary, &section);
	}
	for (size_t i = 0; object_symbol(object, i, &symbol); i++)
		if (symbol.section < starts->len && g_array_index(starts, uint64_t, symbol.section))
			note_symbol(binary, object, &symbol,
				    g_array_index(starts, uint64_t, symbol.section));

	/* Of several names for one piece of code, the plainest is kept. */
	g_array_sort(binary->functions, compare_starts);
	struct binary_function *functions = (struct binary_function *)binary->functions->data;
	size_t kept = 0;
	for (size_t i = 0; i < binary->functions->len; i++)
		if (!kept || compare_functions(&functions[kept - 1], &functions[i]))
			functions[kept++] = functions[i];
	g_array_set_size(binary->functions, kept);
}

static void clear_function(void *data)
{
	struct binary_function *function = data;

	g_clear_pointer(&function->blocks, g_array_unref);
	g_free(function->reach);
}

struct binary *binary_open(const struct store_binary *stored, const char *path, bool by_kcov,
			   GError **err)
{
	g_autoptr(Binary) binary = g_new0(struct binary, 1);

	binary->by_kcov = by_kcov;
	binary->functions = g_array_new(false, false, sizeof(struct binary_function));
	g_array_set_clear_func(binary->functions, clear_function);
	binary->stretches = g_array_new(false, false, sizeof(struct stretch));
	binary->point_returns = g_hash_table_new(NULL, NULL);
	if (!(stored->module ? open_module : open_kernel)(binary, stored, path ?: stored->path,
							  err))
		return NULL;
	read_functions(binary, binary->object);
	return g_steal_pointer(&binary);
}

void binary_free(struct binary *binary)
{
	if (!binary)
		return;
	g_array_unref(binary->functions);
	g_array_unref(binary->stretches);
	g_hash_table_unref(binary->point_returns);
	debuginfo_free(binary->info);
	object_free(binary->object);
	g_free(binary->image);
	g_free(binary);
}

const char *binary_image(const struct binary *binary)
{
	return binary->image;
}

struct debuginfo *binary_debuginfo(const struct binary *binary)
{
	return binary->info;
}

void binary_add_section(struct binary *binary, const struct store_section *section)
{
	struct stretch stretch = { section->location, section->size,
				   debuginfo_section(binary->info, section->name) };

	if (stretch.address)
		g_array_append_val(binary->stretches, stretch);
}

struct binary_function *binary_function_at(const struct binary *binary, uint64_t address)
{
	struct binary_function key = { .address = address, .size = 1 };

	return binary->functions->len
		       ? bsearch(&key, binary->functions->data, binary->functions->len, sizeof(key),
				 compare_functions)
		       : NULL;
}

uint64_t binary_address(const struct binary *binary, uint32_t location)
{
	for (size_t i = 0; i < binary->stretches->len; i++) {
		const struct stretch *stretch =
			&g_array_index(binary->stretches, struct stretch, i);

		if (location - stretch->location < stretch->size)
			return stretch->address + (location - stretch->location);
	}
	return 0;
}

struct binary_function *binary_add_block(struct binary *binary, uint32_t location,
					 uint64_t *address)
{
	uint64_t place = binary_address(binary, location);

	/* A return address may already belong to what follows. */
	*address = place - binary->by_kcov;
	struct binary_function *function = place ? binary_function_at(binary, *address) : NULL;
	if (!function)
		return NULL;
	uint32_t offset = place - function->address;
	if (!function->blocks)
		function->blocks = g_array_new(false, false, sizeof(uint32_t));
	g_array_append_val(function->blocks, offset);
	return function;
}

struct point_search {
	const struct binary *binary;
	uint64_t start;
};

static bool is_point(uint32_t end, int64_t target, const void *data)
{
	const struct point_search *search = data;

	return search->start + target == search->binary->kcov_hook ||
	       g_hash_table_contains(search->binary->point_returns,
				     GSIZE_TO_POINTER(search->start + end));
}

enum reach binary_reach(const struct binary *binary, struct binary_function *function,
			uint64_t address)
{
	if (!function->reach)
		function->reach = reach_find(&(struct reach_function){
			.code = function->code,
			.size = function->size,
			.blocks = function->blocks,
			.has_entry = !strstr(function->name, ".cold"),
			.is_point = binary->by_kcov ? is_point : NULL,
			.data = &(struct point_search){ binary, function->address },
		});
	return function->reach[address - function->address];
}
