#include "repro/setup/attachments.h"

#include "base/failure.h"
#include "crash/folder/folder.h"
#include "kernel/files/unpack.h"
#include "repro/setup/modules.h"
#include "vm/options/table.h"

#include <stdlib.h>
#include <string.h>

/* In the order of loading. The kernel's own go by name, so that they suit another kernel too. */
static char **attach_modules(GHashTable *files, const GPtrArray *modules)
{
	g_autoptr(GStrvBuilder) list = g_strv_builder_new();

	for (size_t i = 0; i < modules->len; i++) {
		const struct module *module = modules->pdata[i];
		g_autofree char *name = g_strdelimit(g_strdup(module->name), "/", '_');
		g_autofree char *path = g_strdup_printf("modules/%s.ko", name);

		g_strv_builder_add(list, module->from_user ? path : name);
		if (module->from_user)
			g_hash_table_insert(files, g_steal_pointer(&path),
					    g_bytes_ref(module->bytes));
	}
	return g_strv_builder_end(list);
}

/* Files of one name from different folders must not meet, so each folder gets a number. */
static bool attach_descriptions(GHashTable *files, const GPtrArray *paths, GStrvBuilder *list,
				GError **err)
{
	g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < paths->len; i++) {
		g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
		g_autofree char *name = g_path_get_basename(paths->pdata[i]);
		g_autoptr(GBytes) bytes = unpack_map(paths->pdata[i], err);
		unsigned number = folders->len;

		if (!bytes)
			return false;
		if (!g_ptr_array_find_with_equal_func(folders, folder, g_str_equal, &number))
			g_ptr_array_add(folders, g_steal_pointer(&folder));
		char *path = number ? g_strdup_printf("catalog%u/%s", number + 1, name)
				    : g_strdup_printf("catalog/%s", name);
		if (!g_str_has_suffix(name, ".const"))
			g_strv_builder_add(list, path);
		/* A copy: the user may edit the file while we run. */
		g_hash_table_insert(
			files, path,
			g_bytes_new(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)));
	}
	return true;
}

/* The one beside the image costs nothing to have. */
static void attach_config(GHashTable *files, const struct kernel *kernel)
{
	char *config = g_strdup(kernel->config) ?: kernel_config(kernel);

	if (config)
		g_hash_table_insert(files, g_strdup(CRASH_FILE_CONFIG),
				    g_bytes_new_take(config, strlen(config)));
}

GHashTable *attachments_gather(const struct machine *machine, const struct catalog *catalog,
			       bool builtin_catalog, GError **err)
{
	g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							    (GDestroyNotify)g_bytes_unref);
	g_autoptr(GStrvBuilder) list = g_strv_builder_new();

	if (!attach_descriptions(files, catalog_user_files(catalog), list, err))
		return NULL;
	attach_config(files, machine_spec(machine)->kernel);
	g_auto(GStrv) descriptions = g_strv_builder_end(list);
	g_auto(GStrv) modules = attach_modules(files, machine_spec(machine)->modules);
	g_hash_table_insert(files, g_strdup(CRASH_FILE_GUEST_JSON),
			    guest_json_print(machine, modules, descriptions, builtin_catalog));
	return g_steal_pointer(&files);
}

void attachments_add_learned(GHashTable *attachments, const struct catalog_source *learned)
{
	g_autoptr(GuestJson) json =
		guest_json_parse(g_hash_table_lookup(attachments, CRASH_FILE_GUEST_JSON));
	char *path = g_strconcat("learned/", learned->name, NULL);

	g_hash_table_insert(attachments, g_strdup(CRASH_FILE_GUEST_JSON),
			    guest_json_print_with_description(json, path));
	g_hash_table_insert(attachments, path, g_bytes_new(learned->text, strlen(learned->text)));
}

static void copy_entry(void *path, void *bytes, void *files)
{
	g_hash_table_insert(files, g_strdup(path), g_bytes_ref(bytes));
}

GHashTable *attachments_with_modules(GHashTable *attachments, const struct machine *base,
				     const char *const *names)
{
	GHashTable *files = g_hash_table_new_similar(attachments);
	g_autoptr(GuestJson) json =
		guest_json_parse(g_hash_table_lookup(attachments, CRASH_FILE_GUEST_JSON));
	g_auto(GStrv) modules = modules_replace_added(json->modules, base, names);

	g_hash_table_foreach(attachments, copy_entry, files);
	g_hash_table_insert(
		files, g_strdup(CRASH_FILE_GUEST_JSON),
		guest_json_print_with_modules(json, modules, &machine_facts(base)->chosen));
	return files;
}

/* A file that is missing is left to its reader, who can say more. */
static bool check_inside(const char *folder, const char *name, GError **err)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *real = realpath(path, NULL), *top = realpath(folder, NULL);
	g_autofree char *prefix = g_strconcat(top, "/", NULL);

	return (!g_path_is_absolute(name) && !strstr(name, "../") &&
		(!real || g_str_has_prefix(real, prefix))) ||
	       fail(err, FAILURE_INPUT, "\"%s\" leads outside the folder", name);
}

/* A module goes by its own name, whatever its file is called. */
static char *name_of(const char *path)
{
	g_autoptr(GPtrArray) modules =
		strstr(path, ".ko") ? module_read_files((const char *[]){ path, NULL }, NULL)
				    : NULL;

	if (modules && modules->len)
		return g_strdup(((const struct module *)modules->pdata[0])->name);
	return module_name_of_file(path);
}

/* The index of the one in @given that has the name of @entry, or -1. */
static int find_override(const GPtrArray *given, const char *entry)
{
	g_autofree char *name = name_of(entry);

	for (size_t i = 0; i < given->len; i++) {
		g_autofree char *other = name_of(given->pdata[i]);

		if (g_str_equal(name, other))
			return i;
	}
	return -1;
}

/* The folder's files, each replaced by one of *@paths with its name, and then the rest of those. */
static bool restore_paths(const char *folder, char *const *entries, bool takes_names, char ***paths,
			  GError **err)
{
	g_autoptr(GPtrArray) given = g_ptr_array_new();
	g_autoptr(GStrvBuilder) all = g_strv_builder_new();

	for (char **path = *paths; path && *path; path++)
		g_ptr_array_add(given, *path);
	for (; *entries; entries++) {
		const char *entry = *entries;
		g_autofree char *path = g_build_filename(folder, entry, NULL);
		bool is_name = takes_names && !strpbrk(entry, "/.");

		if (!is_name && !check_inside(folder, entry, err))
			return false;
		int override = find_override(given, path);
		if (override >= 0)
			g_strv_builder_add(all, g_ptr_array_steal_index(given, override));
		else
			g_strv_builder_add(all, is_name ? entry : path);
	}
	for (size_t i = 0; i < given->len; i++)
		g_strv_builder_add(all, given->pdata[i]);
	g_strfreev(*paths);
	*paths = g_strv_builder_end(all);
	return true;
}

struct guest_json *attachments_restore(const char *folder, struct guest_options *options,
				       char ***modules, char ***catalog, GError **err)
{
	static const char *const files[] = { CRASH_FILE_GUEST_JSON, CRASH_FILE_TITLE,
					     CRASH_FILE_RECENT,     CRASH_FILE_REPRO_PROG,
					     CRASH_FILE_REPRO_C,    CRASH_FILE_REPORT,
					     CRASH_FILE_REPRO_LOG,  CRASH_FILE_CONFIG };

	if (!crash_folder_has(folder, CRASH_FILE_GUEST_JSON))
		return fail_null(err, FAILURE_INPUT,
				 "%s has no " CRASH_FILE_GUEST_JSON
				 "; give one folder of a campaign's crashes/",
				 folder);
	for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
		if (!check_inside(folder, files[i], err))
			return NULL;

	g_autoptr(GuestJson) json = guest_json_read(folder, err);
	if (!json)
		return NULL;
	if (guest_options_restore(options, json->object, json->version, err) &&
	    restore_paths(folder, json->modules, true, modules, err) &&
	    restore_paths(folder, json->catalog, false, catalog, err))
		return g_steal_pointer(&json);
	g_autofree char *path = g_build_filename(folder, CRASH_FILE_GUEST_JSON, NULL);
	g_prefix_error(err, "%s: ", path);
	return NULL;
}

struct catalog *attachments_load_learned(const char *folder, enum arch arch)
{
	g_autoptr(GuestJson) json = guest_json_read(folder, NULL);
	const unsigned count = json ? g_strv_length(json->catalog) : 0;
	g_auto(GStrv) paths = NULL;

	if (!count || !g_str_has_suffix(json->catalog[count - 1], ATTACHMENTS_LEARNED) ||
	    !restore_paths(folder, json->catalog, false, &paths, NULL))
		return NULL;
	return catalog_load_for(arch, json->builtin_catalog, (const char *const *)paths, NULL);
}
