#include "repro/setup/modules.h"

#include "prog/select/aliases.h"
#include <string.h>

void modules_add_of_program(GHashTable *modules, const struct prog *prog)
{
	for (size_t i = 0; i < prog_length(prog); i++)
		for (const char *const *name = prog_syscall(prog, i)->modules; *name; name++)
			g_hash_table_add(modules, module_name_of_file(*name));
	aliases_add_drivers(prog, modules);
}

const struct report *modules_load_report(const struct machine *machine, size_t *index)
{
	const GPtrArray *reports = machine_facts(machine)->boot_reports;
	const GPtrArray *modules = machine_spec(machine)->modules;

	while (reports && *index < reports->len) {
		const struct report *report = reports->pdata[(*index)++];
		g_autoptr(GHashTable) in_stack = modules_of_report(report->text);

		for (size_t j = 0; j < modules->len; j++) {
			const struct module *module = modules->pdata[j];

			if (!module->is_optional && g_hash_table_contains(in_stack, module->name))
				return report;
		}
	}
	return NULL;
}

/* The user's own modules are files in the folder, and so have a slash. */
static bool is_added(const char *name, const struct machine *base)
{
	return !strchr(name, '/') && !module_find(machine_spec(base)->modules, name);
}

char **modules_added(char *const *listed, const struct machine *base, GHashTable *among)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	for (; *listed; listed++)
		if (is_added(*listed, base) && (!among || g_hash_table_contains(among, *listed)))
			g_strv_builder_add(names, *listed);
	return g_strv_builder_end(names);
}

char **modules_replace_added(char *const *listed, const struct machine *base,
			     const char *const *names)
{
	g_autoptr(GStrvBuilder) all = g_strv_builder_new();

	for (; *listed; listed++) {
		const struct module *module = module_find(machine_spec(base)->modules, *listed);

		/* An optional module that would not load here would keep `repro` from starting. */
		if (!is_added(*listed, base) && (!module || machine_has_loaded(base, module->name)))
			g_strv_builder_add(all, *listed);
	}
	g_strv_builder_addv(all, (const char **)names);
	return g_strv_builder_end(all);
}
