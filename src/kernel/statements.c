#include "kernel/statements.h"

#include <elfutils/libdwfl.h>

struct statements {
	char *copy;
	Dwfl *session;
	GArray *units;      /* of Dwarf_Die */
	int unit;           /* whose statements are in @starts */
	GHashTable *starts; /* a set of key_of() */
};

/* An object's code spans far less than 4 GiB. */
static void *key_of(uint64_t address, unsigned line)
{
	return GSIZE_TO_POINTER(address << 32 | line);
}

/* libdw asks for the file that an object's .gnu_debugaltlink names. */
static int refuse_file(G_GNUC_UNUSED Dwfl_Module *module, G_GNUC_UNUSED void **data,
		       G_GNUC_UNUSED const char *name, G_GNUC_UNUSED Dwarf_Addr base,
		       G_GNUC_UNUSED const char *file, G_GNUC_UNUSED const char *link,
		       G_GNUC_UNUSED GElf_Word crc, G_GNUC_UNUSED char **found)
{
	return -1;
}

struct statements *statements_open(const struct object *object)
{
	static const Dwfl_Callbacks own_file_only = {
		.find_debuginfo = refuse_file,
		.section_address = dwfl_offline_section_address,
	};
	struct statements *statements = g_new0(struct statements, 1);
	size_t size;
	char *image = (char *)g_bytes_get_data(object_bytes(object), &size);
	bool stays_as_it_is = ((Elf64_Ehdr *)image)->e_type != ET_REL;
	struct object_section section;
	Dwarf_Addr bias;
	Dwarf_Die die;

	for (size_t i = 0; stays_as_it_is && object_section(object, i, &section); i++)
		stays_as_it_is = !section.is_compressed;
	statements->copy = stays_as_it_is ? NULL : g_memdup2(image, size);
	statements->session = dwfl_begin(&own_file_only);
	statements->units = g_array_new(false, false, sizeof(Dwarf_Die));
	statements->unit = -1;
	statements->starts = g_hash_table_new(NULL, NULL);

	Dwarf *dwarf =
		dwfl_module_getdwarf(dwfl_report_offline_memory(statements->session, "", "",
								statements->copy ?: image, size),
				     &bias);
	for (Dwarf_CU *at = NULL;
	     dwarf && !dwarf_get_units(dwarf, at, &at, NULL, NULL, &die, NULL);)
		g_array_append_vals(statements->units, &die, die.addr ? 1 : 0);
	return statements;
}

void statements_free(struct statements *statements)
{
	if (!statements)
		return;
	g_hash_table_unref(statements->starts);
	g_array_unref(statements->units);
	dwfl_end(statements->session);
	g_free(statements->copy);
	g_free(statements);
}

static void read_unit(struct statements *statements, int unit)
{
	Dwarf_Lines *rows;
	size_t count;

	statements->unit = unit;
	g_hash_table_remove_all(statements->starts);
	if ((unsigned)unit >= statements->units->len ||
	    dwarf_getsrclines(&g_array_index(statements->units, Dwarf_Die, unit), &rows, &count))
		return;
	while (count--) {
		Dwarf_Line *row = dwarf_onesrcline(rows, count);
		Dwarf_Addr address;
		bool begins;
		int line;

		if (!dwarf_linebeginstatement(row, &begins) && begins &&
		    !dwarf_lineaddr(row, &address) && !dwarf_lineno(row, &line))
			g_hash_table_add(statements->starts, key_of(address, line));
	}
}

bool statements_has(struct statements *statements, int unit, uint64_t address, unsigned line)
{
	if (unit != statements->unit)
		read_unit(statements, unit);
	return g_hash_table_contains(statements->starts, key_of(address, line));
}
