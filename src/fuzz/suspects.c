#include "fuzz/suspects.h"

#include "crash/folder/folder.h"
#include "repro/setup/modules.h"

static void copy_entry(void *path, void *bytes, void *files)
{
	g_hash_table_insert(files, g_strdup(path), g_bytes_ref(bytes));
}

GHashTable *suspects_attach(const struct campaign *campaign, const struct guest_end *end,
			    const struct report *report)
{
	const struct machine *base = campaign->spec.machine;
	const GPtrArray *modules = machine_spec(end->machine)->modules;
	GHashTable *files = g_hash_table_new_similar(campaign->spec.attachments);
	GBytes *bytes = g_hash_table_lookup(campaign->spec.attachments, CRASH_FILE_GUEST_JSON);
	json_auto_t *setup =
		json_loadb(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0, NULL);
	g_autoptr(GHashTable) suspects = modules_of_report(report->text);
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);

	for (const GList *link = end->history->jobs.head; link; link = link->next)
		modules_add_of_program(suspects, ((const struct job *)link->data)->prog);
	for (size_t i = machine_spec(base)->modules->len; i < modules->len; i++) {
		char *name = ((const struct module *)modules->pdata[i])->name;

		if (g_hash_table_contains(suspects, name) && machine_has_loaded(end->machine, name))
			g_ptr_array_add(names, name);
	}
	g_hash_table_foreach(campaign->spec.attachments, copy_entry, files);
	g_hash_table_insert(files, g_strdup(CRASH_FILE_GUEST_JSON),
			    modules_rewrite_setup(setup, base, (const char *const *)names->pdata));
	return files;
}
