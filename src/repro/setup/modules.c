#include "repro/setup/modules.h"

#include <string.h>

GHashTable *modules_of_report(const char *report)
{
	GHashTable *modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GRegex) regex = g_regex_new(MODULES_FRAME, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	for (g_regex_match(regex, report, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL))
		if (g_match_info_get_match_count(match) > 2)
			g_hash_table_add(modules, g_match_info_fetch(match, 2));
	return modules;
}

void modules_add_of_program(GHashTable *modules, const struct prog *prog)
{
	for (size_t i = 0; i < prog_length(prog); i++)
		for (const char *const *name = prog_syscall(prog, i)->modules; *name; name++)
			g_hash_table_add(modules, module_name_of_file(*name));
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

			if (!module->is_spare && g_hash_table_contains(in_stack, module->name))
				return report;
		}
	}
	return NULL;
}

/* The user's own modules are files in the folder, and so have a slash. */
static bool is_beyond(const char *name, const struct machine *base)
{
	return name && !strchr(name, '/') && !module_find(machine_spec(base)->modules, name);
}

char **modules_beyond(const json_t *setup, const struct machine *base, GHashTable *among)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	const json_t *list = json_object_get(setup, "modules");

	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *name = json_string_value(json_array_get(list, i));

		if (is_beyond(name, base) && (!among || g_hash_table_contains(among, name)))
			g_strv_builder_add(names, name);
	}
	return g_strv_builder_end(names);
}

/* A spare that would not load here would keep `repro` from starting at all. */
static bool is_left_out(const char *name, const struct machine *base)
{
	const struct module *module = name ? module_find(machine_spec(base)->modules, name) : NULL;

	return is_beyond(name, base) || (module && !machine_has_loaded(base, module->name));
}

GBytes *modules_setup_file(const json_t *setup)
{
	g_autofree char *json = json_dumps(setup, JSON_INDENT(2));
	char *text = g_strconcat(json, "\n", NULL);

	return g_bytes_new_take(text, strlen(text));
}

GBytes *modules_rewrite_setup(const json_t *setup, const struct machine *base,
			      const char *const *names)
{
	json_auto_t *copy = json_deep_copy(setup);
	json_t *list = json_object_get(copy, "modules");

	for (size_t i = json_array_size(list); i--;)
		if (is_left_out(json_string_value(json_array_get(list, i)), base))
			json_array_remove(list, i);
	for (; *names; names++)
		json_array_append_new(list, json_string(*names));
	return modules_setup_file(copy);
}
