#include "fuzz/suspects.h"

#include "crash/evidence.h"

#include <jansson.h>
#include <string.h>

static bool call_needs(const struct syscall *syscall, const char *module)
{
	for (const char *const *name = syscall->modules; *name; name++) {
		g_autofree char *plain = module_name_of_file(*name);

		if (g_str_equal(plain, module))
			return true;
	}
	return false;
}

static bool is_suspect(const char *module, const struct guest_end *end, const struct report *report)
{
	g_autofree char *in_frame = g_strdup_printf(" [%s", module);
	const GList *link = end->history->jobs.tail;

	for (const char *at = report->text; (at = strstr(at, in_frame)); at++)
		if (strchr("] ", at[strlen(in_frame)]))
			return true;
	for (unsigned left = machine_spec(end->machine)->options->workers; left && link;
	     left--, link = link->prev) {
		const struct prog *prog = ((const struct job *)link->data)->prog;

		for (size_t i = 0; i < prog_length(prog); i++)
			if (call_needs(prog_syscall(prog, i), module))
				return true;
	}
	return false;
}

static void copy_entry(void *path, void *bytes, void *files)
{
	g_hash_table_insert(files, g_strdup(path), g_bytes_ref(bytes));
}

GHashTable *suspects_attach(const struct campaign *campaign, const struct guest_end *end,
			    const struct report *report)
{
	const GPtrArray *modules = machine_spec(end->machine)->modules;
	GHashTable *files = g_hash_table_new_similar(campaign->spec.attachments);
	GBytes *bytes = g_hash_table_lookup(campaign->spec.attachments, EVIDENCE_SETUP);
	json_auto_t *setup =
		json_loadb(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0, NULL);

	for (size_t i = machine_spec(campaign->spec.machine)->modules->len; i < modules->len; i++) {
		const char *name = ((const struct module *)modules->pdata[i])->name;

		if (is_suspect(name, end, report))
			json_array_append_new(json_object_get(setup, "modules"), json_string(name));
	}
	g_autofree char *json = json_dumps(setup, JSON_INDENT(2));
	char *text = g_strconcat(json, "\n", NULL);

	g_hash_table_foreach(campaign->spec.attachments, copy_entry, files);
	g_hash_table_insert(files, g_strdup(EVIDENCE_SETUP), g_bytes_new_take(text, strlen(text)));
	return files;
}

char **suspects_of_folder(const char *folder, const struct machine *machine)
{
	g_autofree char *path = g_build_filename(folder, EVIDENCE_SETUP, NULL);
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	json_auto_t *setup = json_load_file(path, 0, NULL);
	const json_t *list = json_object_get(setup, "modules");

	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *name = json_string_value(json_array_get(list, i));

		if (name && !strchr(name, '/') &&
		    !module_find(machine_spec(machine)->modules, name))
			g_strv_builder_add(names, name);
	}
	return g_strv_builder_end(names);
}
