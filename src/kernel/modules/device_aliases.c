#include "kernel/modules/device_aliases.h"

#include "kernel/elf/id_tables.h"
#include "kernel/files/modinfo.h"
#include "kernel/files/module_tree.h"
#include "kernel/modules/module.h"

#include <string.h>

#define RELEASE_DIGITS 4

/* Those of HID drivers for other buses are of no use to a USB device. */
static const char *const prefixes[] = { "usb:", "hid:b0003", NULL };

static bool is_wanted(const char *alias)
{
	for (const char *const *prefix = prefixes; *prefix; prefix++)
		if (g_str_has_prefix(alias, *prefix))
			return true;
	return false;
}

/* A range of releases is a pattern such as "d01[2-9]*", of which this takes the least. */
static char *make_line(const char *alias, const char *driver)
{
	GString *line = g_string_new(NULL);
	size_t digits = 0;

	for (const char *at = alias; *at; at++) {
		if (*at == '*' && digits) {
			/* The other star that can follow digits only ends the alias. */
			for (; at[1] && digits < RELEASE_DIGITS; digits++)
				g_string_append_c(line, '0');
			continue;
		}
		g_string_append_c(line, *at == '[' && at[1] ? at[1] : *at);
		digits = g_ascii_islower(*at) || strchr(":*", *at) ? 0 : digits + 1;
		if (*at == '[')
			at = strchr(at, ']') ?: at;
	}
	g_string_append_printf(line, " %s", driver);
	return g_string_free(line, false);
}

GPtrArray *device_aliases_of_modules(const GPtrArray *modules)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < modules->len; i++) {
		const struct module *module = modules->pdata[i];
		g_auto(GStrv) aliases = modinfo_all(module->object, "alias");

		for (char **alias = aliases; *alias; alias++)
			if (is_wanted(*alias))
				g_ptr_array_add(lines, make_line(*alias, module->name));
	}
	return lines;
}

GPtrArray *device_aliases_built_in(const struct kernel *kernel)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
	const char *core = module_look_up(kernel, "usbcore");

	if (module_is_absent(kernel, "usbcore") || (core && *core))
		return lines;

	g_autoptr(Object) elf = kernel_elf(kernel, NULL);
	if (elf)
		id_tables_read(elf, lines);
	return lines;
}

GPtrArray *device_aliases_find_modules(const struct kernel *kernel)
{
	return module_tree_find_prefixes(kernel->modules, prefixes);
}
