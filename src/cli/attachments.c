#include "cli/attachments.h"

#include "crash/folder/folder.h"
#include "kernel/files/unpack.h"
#include "repro/setup/modules.h"

#include <jansson.h>
#include <string.h>

static json_t *text_as_json(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);

	return json_string(valid);
}

static json_t *words_as_json(char **words)
{
	json_t *list = json_array();

	for (; words && *words; words++)
		json_array_append_new(list, text_as_json(*words));
	return list;
}

/* In the order of loading. The kernel's own go by name, so that they suit another kernel too. */
static json_t *attach_modules(GHashTable *files, const GPtrArray *modules)
{
	json_t *list = json_array();

	for (size_t i = 0; i < modules->len; i++) {
		const struct module *module = modules->pdata[i];
		g_autofree char *name = g_strdelimit(g_strdup(module->name), "/", '_');
		g_autofree char *path = g_strdup_printf("modules/%s.ko", name);

		json_array_append_new(list, text_as_json(module->from_user ? path : name));
		if (module->from_user)
			g_hash_table_insert(files, g_steal_pointer(&path),
					    g_bytes_ref(module->bytes));
	}
	return list;
}

/* Files of one name from different folders must not meet, so each folder gets a number. */
static bool attach_descriptions(GHashTable *files, const GPtrArray *paths, json_t *list,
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
			json_array_append_new(list, text_as_json(path));
		/* A copy: the user may edit the file while we run. */
		g_hash_table_insert(
			files, path,
			g_bytes_new(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)));
	}
	return true;
}

GHashTable *attachments_gather(const struct target *target, const struct calls *calls, GError **err)
{
	const struct guest_options *options = &target->options;
	g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							    (GDestroyNotify)g_bytes_unref);
	g_autofree char *taint = taint_names(options->taint);
	json_auto_t *descriptions = json_array();

	if (!attach_descriptions(files, catalog_user_files(calls->catalog), descriptions, err))
		return NULL;
	/* clang-format off */
	json_auto_t *guest = json_pack("{si so so so ss ss ss ss ss ss ss si si si so so so sO sb}",
		"version", ATTACHMENTS_VERSION,
		"kernel", text_as_json(target->kernel->path),
		"kernel_given", text_as_json(target->kernel->given),
		"release", text_as_json(target->kernel->release),
		"digest", machine_facts(target->machine)->digest,
		"checks", checks_names[options->checks],
		"sandbox", sandbox_names[options->sandbox],
		"arch", calls_arches[calls->arch],
		"taint", *taint ? taint : "none",
		"accel", accel_names[options->accel],
		"coverage", coverage_names[options->coverage],
		"cpus", options->cpus,
		"memory_mib", options->memory_mib,
		"children", options->workers,
		"append", words_as_json(options->append),
		"qemu_args", words_as_json(options->qemu_args),
		"modules", attach_modules(files, target->modules),
		"catalog", descriptions,
		"builtin_catalog", !calls->no_builtin);
	/* clang-format on */
	if (target->kernel->vmlinux_path)
		json_object_set_new(guest, "vmlinux", text_as_json(target->kernel->vmlinux_path));
	g_hash_table_insert(files, g_strdup(CRASH_FILE_GUEST_JSON), modules_setup_file(guest));
	return g_steal_pointer(&files);
}
