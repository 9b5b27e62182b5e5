/* From a file or a function to its code: the other way than dwarf.c. */
#include "kernel/elf/dwarf_private.h"

#include <dwarf.h>
#include <fnmatch.h>
#include <string.h>

static Dwarf_Die *unit_of(struct debuginfo *info, int index)
{
	return &g_array_index(info->units, Dwarf_Die, index);
}

struct source_line debuginfo_unit_file(struct debuginfo *info, int index)
{
	const char *name = dwarf_diename(unit_of(info, index));

	return name ? debuginfo_line_in(info, unit_of(info, index), name, 0)
		    : (struct source_line){ 0 };
}

GArray *debuginfo_unit_files(struct debuginfo *info, int index)
{
	GArray *found = g_array_new(false, false, sizeof(struct source_line));
	Dwarf_Die *unit = unit_of(info, index);
	Dwarf_Files *files;
	size_t count;

	if (dwarf_getsrcfiles(unit, &files, &count))
		return found;
	for (size_t i = 0; i < count; i++) {
		struct source_line file =
			debuginfo_line_in(info, unit, dwarf_filesrc(files, i, NULL, NULL), 0);

		g_array_append_val(found, file);
	}
	return found;
}

/* As libdw has it: relocated and decompressed. Empty if it is not there. */
static Elf_Data section_data(const struct debuginfo *info, const char *name)
{
	struct object_section section;

	for (size_t i = 0; object_section(info->object, i, &section); i++) {
		const Elf_Data *data = strcmp(section.name, name)
					       ? NULL
					       : elf_getdata(elf_getscn(info->elf, i), NULL);

		if (data && data->d_buf)
			return *data;
	}
	return (Elf_Data){ 0 };
}

/* For each offset in @strings, whether the string there ends with @name. */
static bool *mark_strings(const Elf_Data *strings, const char *name)
{
	bool *marks = g_new0(bool, strings->d_size);
	const char *start = strings->d_buf, *at = start;

	while (at && (at = memmem(at, strings->d_size - (at - start), name, strlen(name) + 1))) {
		/* The linker lets a string be the tail of another. */
		for (size_t i = at - start + 1; i-- && start[i];)
			marks[i] = true;
		at++;
	}
	return marks;
}

static uint32_t read_word(const char *bytes)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

/*
 * libdw runs a unit's whole line program before it lists the files, which takes seconds for a
 * kernel. The program's header holds their names, or from DWARF 5 on the offsets of those.
 */
static bool may_name(Dwarf_Die *unit, const Elf_Data *lines, const char *name, const bool *marks,
		     size_t mark_count)
{
	enum {
		VERSION_AT = 4,
		LENGTH_AT = 6,
		LENGTH_AT_IN_5 = 8,
		FIXED_PART = 12
	};
	Dwarf_Attribute attribute;
	Dwarf_Word offset;

	if (dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) ||
	    offset >= lines->d_size || lines->d_size - offset < FIXED_PART)
		return true;
	const char *header = (const char *)lines->d_buf + offset;
	size_t length_at = header[VERSION_AT] < 5 ? LENGTH_AT : LENGTH_AT_IN_5;
	size_t size =
		MIN(lines->d_size - offset, FIXED_PART + (size_t)read_word(header + length_at));

	if (read_word(header) == DWARF3_LENGTH_64_BIT ||
	    memmem(header, size, name, strlen(name) + 1))
		return true;
	for (size_t i = 0; mark_count && i + sizeof(uint32_t) <= size; i++)
		if (read_word(header + i) < mark_count && marks[read_word(header + i)])
			return true;
	return false;
}

GArray *debuginfo_units_naming(struct debuginfo *info, const char *name)
{
	GArray *units = g_array_new(false, false, sizeof(int));
	Elf_Data lines = section_data(info, ".debug_line");
	Elf_Data strings = section_data(info, ".debug_line_str");
	g_autofree bool *marks = mark_strings(&strings, name);

	for (int i = 0; i < debuginfo_unit_count(info); i++)
		if (may_name(unit_of(info, i), &lines, name, marks, strings.d_size))
			g_array_append_val(units, i);
	return units;
}

#define for_each_child(child, parent)                                                              \
	for (int ended = dwarf_child(parent, child); !ended; ended = dwarf_siblingof(child, child))

GArray *debuginfo_unit_definitions(struct debuginfo *info, int index)
{
	GArray *found = g_array_new(false, false, sizeof(struct source_line));
	Dwarf_Die *unit = unit_of(info, index), die;
	Dwarf_Files *files;

	if (dwarf_getsrcfiles(unit, &files, NULL))
		return found;
	for_each_child(&die, unit)
	{
		Dwarf_Attribute attribute;
		Dwarf_Word file, number;

		if (dwarf_tag(&die) != DW_TAG_subprogram ||
		    dwarf_hasattr(&die, DW_AT_declaration) ||
		    dwarf_formudata(dwarf_attr(&die, DW_AT_decl_file, &attribute), &file) ||
		    dwarf_formudata(dwarf_attr(&die, DW_AT_decl_line, &attribute), &number))
			continue;
		const char *name = dwarf_filesrc(files, file, NULL, NULL);
		if (!name)
			continue;
		struct source_line line = debuginfo_line_in(info, unit, name, number);
		g_array_append_val(found, line);
	}
	return found;
}

static bool is_named(Dwarf_Die *die, const char *glob)
{
	const char *name = dwarf_diename(die);

	return name && !fnmatch(glob, name, 0);
}

static bool inlines(Dwarf_Die *unit, const char *glob)
{
	Dwarf_Die die;

	for_each_child(&die, unit) if (dwarf_tag(&die) == DW_TAG_subprogram &&
				       dwarf_hasattr(&die, DW_AT_inline) &&
				       is_named(&die, glob)) return true;
	return false;
}

static void find_copies(Dwarf_Die *scope, const char *glob, int depth, GArray *addresses)
{
	Dwarf_Die die;

	for_each_child(&die, scope)
	{
		int tag = dwarf_tag(&die);
		Dwarf_Addr base, start, end;

		if (tag == DW_TAG_inlined_subroutine && is_named(&die, glob)) {
			if (dwarf_ranges(&die, 0, &base, &start, &end) > 0)
				g_array_append_val(addresses, start);
		} else if (depth < DEEPEST_SCOPE &&
			   (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
			    tag == DW_TAG_lexical_block)) {
			find_copies(&die, glob, depth + 1, addresses);
		}
	}
}

GArray *debuginfo_inlined_copies(struct debuginfo *info, const char *glob)
{
	GArray *addresses = g_array_new(false, false, sizeof(uint64_t));

	for (int i = 0; i < debuginfo_unit_count(info); i++)
		if (inlines(unit_of(info, i), glob))
			find_copies(unit_of(info, i), glob, 0, addresses);
	return addresses;
}
