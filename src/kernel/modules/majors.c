#include "kernel/modules/majors.h"

#include "kernel/elf/object.h"

#include <stdlib.h>

static bool imports_any(const struct module *module, const char *const *names)
{
	struct object_symbol symbol;

	for (size_t i = 0; object_symbol(module->object, i, &symbol); i++)
		if (symbol.section == SHN_UNDEF && g_strv_contains(names, symbol.name))
			return true;
	return false;
}

bool majors_need_nodes(const struct module *module)
{
	static const char *const register_major[] = { "__register_chrdev", "cdev_add", NULL };
	static const char *const make_node[] = { "device_create",   "device_create_with_groups",
						 "device_add",      "device_register",
						 "cdev_device_add", NULL };

	return imports_any(module, register_major) && !imports_any(module, make_node);
}

GArray *majors_added(const char *before, const char *after)
{
	g_auto(GStrv) old = g_strsplit(before, "\n", -1), new = g_strsplit(after, "\n", -1);
	GArray *majors = g_array_new(false, false, sizeof(struct major));

	/* Block devices follow an empty line. */
	for (char **line = new; *line &&**line; line++) {
		char *name;
		struct major major = { .number = strtoul(*line, &name, 10) };

		if (!major.number || *name != ' ' ||
		    g_strv_contains((const char *const *)old, *line))
			continue;
		g_strlcpy(major.name, name + 1, sizeof(major.name));
		g_strcanon(major.name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
		g_array_append_val(majors, major);
	}
	return majors;
}
