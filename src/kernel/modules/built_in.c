#include "kernel/modules/built_in.h"

#include "base/failure.h"
#include "kernel/elf/dwarf.h"
#include "kernel/files/modinfo.h"
#include "kernel/files/module_tree.h"
#include "kernel/files/unpack.h"

#define COMMAND_SUFFIX ".o.cmd"

/* The objects, without their suffix, that kbuild's commands in @folder made for the module. */
static GPtrArray *find_objects(const char *top, const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(top, folder, NULL);
	g_autofree char *mark = g_strdup_printf("-DKBUILD_MODNAME='\"%s\"'", name);
	g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
	GPtrArray *objects = g_ptr_array_new_with_free_func(g_free);

	for (const char *entry; dir && (entry = g_dir_read_name(dir));) {
		g_autofree char *file = g_build_filename(path, entry, NULL);
		g_autofree char *inner = g_build_filename(folder, entry, NULL);
		g_autofree char *command = NULL;

		if (!strchr(entry, '.') && !g_file_test(file, G_FILE_TEST_IS_SYMLINK))
			g_ptr_array_extend_and_steal(objects, find_objects(top, inner, name));
		else if (*entry == '.' && g_str_has_suffix(entry + 1, COMMAND_SUFFIX) &&
			 g_file_get_contents(file, &command, NULL, NULL) && strstr(command, mark))
			g_ptr_array_add(objects, g_strdup_printf("%s/%.*s", folder,
								 (int)(strlen(entry + 1) -
								       strlen(COMMAND_SUFFIX)),
								 entry + 1));
	}
	return objects;
}

/* Those that the compiler made of another, such as f.cold, go with that one. */
static void add_functions(GStrvBuilder *names, const char *path)
{
	g_autoptr(GBytes) bytes = unpack_map(path, NULL);
	g_autoptr(Object) object = bytes ? object_new(bytes) : NULL;
	struct object_section section;
	struct object_symbol symbol;

	for (size_t i = 0; object && object_symbol(object, i, &symbol); i++) {
		g_autofree char *name = g_strndup(symbol.name, strcspn(symbol.name, "."));

		if (symbol.size && *name && !object_names_padding(name) &&
		    object_section(object, symbol.section, &section) &&
		    g_str_has_prefix(section.name, ".text") && !strstr(section.name, "startup") &&
		    !strstr(section.name, "exit"))
			g_strv_builder_add(names, name);
	}
}

/* With no build folder, a driver is taken for one file, or for the folder that has its name. */
static char *guess_source(const char *module_path, const char *name)
{
	g_autofree char *folder = g_path_get_dirname(module_path);
	g_autofree char *folder_name = module_name_of_file(folder);

	if (g_str_equal(folder_name, name))
		return g_strconcat(folder, "/", NULL);
	return g_strdup_printf("%.*sc", (int)(strlen(module_path) - strlen("ko")), module_path);
}

char **built_in_find_code(const struct kernel *kernel, const char *name, GError **err)
{
	g_autofree char *module_path = module_tree_built_in_path(kernel->modules, name);
	g_autofree char *folder = g_path_get_dirname(module_path ?: name);
	const char *top = module_tree_folder(kernel->modules);
	g_autoptr(GPtrArray) objects = find_objects(top, folder, name);
	g_autoptr(Debuginfo) info = debuginfo_open(kernel->vmlinux);
	g_autoptr(GStrvBuilder) code = g_strv_builder_new();

	for (size_t i = 0; i < objects->len; i++) {
		const char *stem = objects->pdata[i];
		g_autofree char *path = info ? g_strconcat(stem, ".c", NULL)
					     : g_strconcat(top, "/", stem, ".o", NULL);

		if (info)
			g_strv_builder_add(code, path);
		else
			add_functions(code, path);
	}
	if (!objects->len && info && module_path) {
		g_autofree char *source = guess_source(module_path, name);

		g_strv_builder_add(code, source);
	}

	g_auto(GStrv) found = g_strv_builder_end(code);
	if (!*found)
		return fail_null(
			err, FAILURE_INPUT,
			"%s is built into this kernel, and nothing tells which code is its "
			"own; give the kernel's build folder, or its debug information "
			"with --vmlinux",
			name);
	return g_steal_pointer(&found);
}
