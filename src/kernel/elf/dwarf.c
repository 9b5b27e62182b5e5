#include "kernel/elf/dwarf.h"

#include "base/order.h"
#include "base/text/printable.h"
#include "kernel/elf/dwarf_private.h"

#include <dwarf.h>
#include <string.h>

#define UNITS_TO_FIND_TREE 8
#define IN_EVERY_TREE "/include/linux/"

struct range {
	uint64_t start, end;
	int unit;
};

/* The standard callback would search this machine, and then ask a debuginfod server. */
static int find_no_file(G_GNUC_UNUSED Dwfl_Module *module, G_GNUC_UNUSED void **data,
			G_GNUC_UNUSED const char *name, G_GNUC_UNUSED Dwarf_Addr base,
			G_GNUC_UNUSED const char *file, G_GNUC_UNUSED const char *link,
			G_GNUC_UNUSED GElf_Word crc, G_GNUC_UNUSED char **found)
{
	return -1;
}

static const Dwfl_Callbacks callbacks = {
	.find_debuginfo = find_no_file,
	.section_address = dwfl_offline_section_address,
};

static Dwarf *load(struct debuginfo *info)
{
	size_t size;
	const void *bytes = g_bytes_get_data(object_bytes(info->object), &size);
	bool present = false, written = ((const Elf64_Ehdr *)bytes)->e_type == ET_REL;
	struct object_section section;
	Dwarf_Addr bias;

	for (size_t i = 0; object_section(info->object, i, &section); i++) {
		present |= !strcmp(section.name, ".debug_info");
		written |= section.is_compressed;
	}
	if (!present || !(info->session = dwfl_begin(&callbacks)))
		return NULL;
	/* Relocation and decompression both change the image. */
	if (written)
		bytes = info->copy = g_memdup2(bytes, size);
	Dwfl_Module *module =
		dwfl_report_offline_memory(info->session, "", "", (char *)bytes, size);

	if (!module || dwfl_report_end(info->session, NULL, NULL) ||
	    !(info->elf = dwfl_module_getelf(module, &bias)))
		return NULL;
	return dwfl_module_getdwarf(module, &bias);
}

static int compare_ranges(const void *a, const void *b)
{
	const struct range *x = a, *y = b;

	return ORDER(x->start, y->start);
}

/* libdw's own index needs .debug_aranges, which clang does not write. */
static void index_units(struct debuginfo *info, Dwarf *dwarf)
{
	Dwarf_Die die;

	for (Dwarf_CU *unit = NULL; !dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL);) {
		struct range range = { .unit = info->units->len };
		Dwarf_Addr base;

		if (!die.addr)
			continue;
		for (ptrdiff_t at = 0;
		     (at = dwarf_ranges(&die, at, &base, &range.start, &range.end)) > 0;)
			if (range.start && range.start < range.end)
				g_array_append_val(info->ranges, range);
		g_array_append_val(info->units, die);
	}
	g_array_sort(info->ranges, compare_ranges);
}

static const char *build_folder(Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
}

/* Distributions build with relative folders, which must stay relative. */
static char *whole_path(Dwarf_Die *unit, const char *name)
{
	const char *folder = build_folder(unit);
	bool complete = *name == '/' || !folder || g_str_has_prefix(name, folder);
	g_autofree char *joined = complete ? g_strdup(name) : g_build_filename(folder, name, NULL);
	g_autofree char *path = g_canonicalize_filename(joined, "/");

	return printable_line(path + (*joined != '/'));
}

static char *find_tree(const struct debuginfo *info)
{
	for (size_t i = 0; i < MIN(info->units->len, UNITS_TO_FIND_TREE); i++) {
		Dwarf_Die *unit = &g_array_index(info->units, Dwarf_Die, i);
		Dwarf_Files *files;
		size_t count;

		if (dwarf_getsrcfiles(unit, &files, &count))
			continue;
		for (size_t j = 0; j < count; j++) {
			g_autofree char *path =
				whole_path(unit, dwarf_filesrc(files, j, NULL, NULL));
			const char *below = g_strrstr(path, IN_EVERY_TREE);

			if (below)
				return g_strndup(path, below - path);
		}
	}
	return NULL;
}

static char *find_home(const struct debuginfo *info)
{
	Dwarf_Die *unit = (Dwarf_Die *)info->units->data;
	const char *name = info->units->len ? dwarf_diename(unit) : NULL;
	g_autofree char *path = name ? whole_path(unit, name) : NULL;

	return path ? g_path_get_dirname(path) : NULL;
}

struct debuginfo *debuginfo_open(const struct object *object)
{
	if (!object)
		return NULL;
	g_autoptr(Debuginfo) info = g_new0(struct debuginfo, 1);

	info->object = object;
	info->units = g_array_new(false, false, sizeof(Dwarf_Die));
	info->ranges = g_array_new(false, false, sizeof(struct range));
	info->strings = g_string_chunk_new(4096);
	info->files = g_hash_table_new_full(NULL, NULL, NULL, g_free);

	Dwarf *dwarf = load(info);
	if (!dwarf)
		return NULL;
	index_units(info, dwarf);
	info->tree = find_tree(info);
	info->home = find_home(info);
	return g_steal_pointer(&info);
}

void debuginfo_free(struct debuginfo *info)
{
	if (!info)
		return;
	dwfl_end(info->session);
	g_free(info->copy);
	g_array_unref(info->units);
	g_array_unref(info->ranges);
	g_free(info->tree);
	g_free(info->home);
	g_string_chunk_free(info->strings);
	g_hash_table_unref(info->files);
	symtab_free(info->symtab);
	g_free(info);
}

/* Where libdw has put a section: 0 if it is not loaded. */
static uint64_t section_address(const struct debuginfo *info, size_t index)
{
	GElf_Shdr header;

	return gelf_getshdr(elf_getscn(info->elf, index), &header) ? header.sh_addr : 0;
}

uint64_t debuginfo_section(struct debuginfo *info, const char *name)
{
	struct object_section section;

	for (size_t i = 0; object_section(info->object, i, &section); i++)
		if (!strcmp(section.name, name))
			return section_address(info, i);
	return 0;
}

uint64_t debuginfo_function(struct debuginfo *info, const char *name, uint64_t size)
{
	size_t section;
	uint64_t offset;

	if (!info->symtab)
		info->symtab = symtab_new(info->object);
	return symtab_find(info->symtab, name, size, &section, &offset)
		       ? section_address(info, section) + offset
		       : 0;
}

int debuginfo_unit_count(const struct debuginfo *info)
{
	return info->units->len;
}

int debuginfo_unit_at(const struct debuginfo *info, uint64_t address)
{
	const struct range *ranges = (const struct range *)info->ranges->data;
	size_t after = 0;

	for (size_t step = (size_t)1 << g_bit_storage(info->ranges->len); step; step /= 2)
		if (after + step <= info->ranges->len && ranges[after + step - 1].start <= address)
			after += step;
	return after && address < ranges[after - 1].end ? ranges[after - 1].unit : -1;
}

static const char *inside(const char *path, const char *folder)
{
	return folder && g_str_has_prefix(path, folder) && path[strlen(folder)] == '/'
		       ? path + strlen(folder) + 1
		       : NULL;
}

struct source_line debuginfo_line_in(struct debuginfo *info, Dwarf_Die *unit, const char *name,
				     unsigned number)
{
	struct source_line *file = g_hash_table_lookup(info->files, name);

	if (!file) {
		g_autofree char *path = whole_path(unit, name);

		file = g_new0(struct source_line, 1);
		file->path = g_string_chunk_insert_const(info->strings, path);
		file->file = inside(file->path, info->tree)        ?:
			     inside(file->path, build_folder(unit)) ?:
			     inside(file->path, info->home)         ?:
								      file->path;
		g_hash_table_insert(info->files, (char *)name, file);
	}
	return (struct source_line){ .file = file->file, .path = file->path, .line = number };
}

static bool read_row(struct debuginfo *info, Dwarf_Die *unit, Dwarf_Line *row,
		     struct source_line *line)
{
	const char *name = dwarf_linesrc(row, NULL, NULL);
	int number;

	if (!name || dwarf_lineno(row, &number) || number <= 0)
		return false;
	*line = debuginfo_line_in(info, unit, name, number);
	return true;
}

static bool read_call(struct debuginfo *info, Dwarf_Die *unit, Dwarf_Die *inlined,
		      struct source_line *line)
{
	Dwarf_Attribute attribute;
	Dwarf_Word file, number;
	Dwarf_Files *files;

	if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) ||
	    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &number) ||
	    dwarf_getsrcfiles(unit, &files, NULL))
		return false;
	const char *name = dwarf_filesrc(files, file, NULL, NULL);
	if (name)
		*line = debuginfo_line_in(info, unit, name, number);
	return name;
}

/* Moves @scope to the child that holds @address, if it has one. */
static bool enter_scope(Dwarf_Die *scope, uint64_t address)
{
	if (dwarf_child(scope, scope))
		return false;
	while (dwarf_haspc(scope, address) <= 0)
		if (dwarf_siblingof(scope, scope))
			return false;
	return true;
}

GArray *debuginfo_lines(struct debuginfo *info, uint64_t address)
{
	GArray *lines = g_array_new(false, false, sizeof(struct source_line));
	int index = debuginfo_unit_at(info, address);

	if (index < 0)
		return lines;
	Dwarf_Die *unit = &g_array_index(info->units, Dwarf_Die, index), scope = *unit;
	const char *function = NULL;
	struct source_line line;

	/* From the outside in: each inlined function says where the one around it calls it. */
	for (int depth = 0; depth < DEEPEST_SCOPE && enter_scope(&scope, address); depth++) {
		const char *name = dwarf_diename(&scope);

		if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine &&
		    read_call(info, unit, &scope, &line)) {
			line.function = function;
			g_array_prepend_val(lines, line);
		}
		if (name) {
			g_autofree char *shown = printable_line(name);

			function = g_string_chunk_insert_const(info->strings, shown);
		}
	}
	if (!read_row(info, unit, dwarf_getsrc_die(unit, address), &line))
		return lines;
	line.function = function;
	return g_array_prepend_val(lines, line);
}

/* A statement's own row is often empty, and a later one at its address has the code. */
static bool begins_statement(Dwarf_Lines *rows, size_t index, Dwarf_Addr address, unsigned line)
{
	for (size_t i = index + 1; i--;) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		Dwarf_Addr its_address;
		bool begins;
		int its_line;

		if (dwarf_lineaddr(row, &its_address) || its_address != address)
			break;
		if (!dwarf_linebeginstatement(row, &begins) && begins &&
		    !dwarf_lineno(row, &its_line) && (unsigned)its_line == line)
			return true;
	}
	return false;
}

void debuginfo_walk(struct debuginfo *info, int index, debuginfo_visit *visit, void *data)
{
	Dwarf_Die *unit = &g_array_index(info->units, Dwarf_Die, index);
	Dwarf_Lines *rows;
	size_t count;

	if (dwarf_getsrclines(unit, &rows, &count))
		return;
	for (size_t i = 0; i + 1 < count; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		struct source_line line;
		Dwarf_Addr start, end;
		bool is_last;

		/* A row at the very end of a sequence would seem to reach to the next one. */
		if (!dwarf_lineendsequence(row, &is_last) && !is_last &&
		    !dwarf_lineaddr(row, &start) && debuginfo_unit_at(info, start) == index &&
		    !dwarf_lineaddr(dwarf_onesrcline(rows, i + 1), &end) &&
		    read_row(info, unit, row, &line)) {
			line.begins_statement = begins_statement(rows, i, start, line.line);
			visit(start, end, &line, data);
		}
	}
}
