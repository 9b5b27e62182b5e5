#include "fuzz/calls/optional_modules.h"

#include <sys/stat.h>

static bool has_name(GPtrArray *names, const char *name)
{
	return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static void add_files(struct optional_modules *modules, const struct kernel *kernel,
		      const struct syscall *syscall, GPtrArray *names)
{
	for (const char *const *name = syscall->modules; *name; name++) {
		const char *path = module_look_up(kernel, *name);

		if (!path || !*path || has_name(modules->now, *name))
			continue;
		modules->postponed[syscall->index] = names == modules->later;
		if (!has_name(names, *name))
			g_ptr_array_add(names, (char *)*name);
	}
}

static bool is_absent(const struct kernel *kernel, const struct syscall *syscall)
{
	for (const char *const *name = syscall->modules; *name; name++)
		if (!module_is_absent(kernel, *name))
			return false;
	return *syscall->modules;
}

static char *stamp_of(const struct kernel *kernel, const GPtrArray *names)
{
	GString *stamp = g_string_new(NULL);
	struct stat status;

	for (size_t i = 0; i < names->len; i++)
		if (!stat(module_look_up(kernel, names->pdata[i]), &status))
			g_string_append_printf(stamp, "%s %ld %ld\n", (const char *)names->pdata[i],
					       status.st_size, status.st_mtime);
	return g_string_free(stamp, false);
}

/* A run that adds no module can share its coverage with one that adds them all. */
static char *stamp_of_all(struct optional_modules *modules, const struct kernel *kernel,
			  const struct catalog *catalog)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++)
		if (!catalog_syscall(catalog, i)->no_generate)
			add_files(modules, kernel, catalog_syscall(catalog, i), names);
	return stamp_of(kernel, names);
}

struct optional_modules *optional_modules_plan(const struct kernel *kernel,
					       const struct catalog *catalog,
					       const enum call_use *uses, const bool *urgent)
{
	size_t count = catalog_syscall_count(catalog);
	struct optional_modules *modules = g_new(struct optional_modules, 1);

	*modules =
		(struct optional_modules){ .now = g_ptr_array_new_null_terminated(1, NULL, true),
					   .later = g_ptr_array_new_null_terminated(1, NULL, true),
					   .absent = g_new0(bool, count),
					   .postponed = g_new0(bool, count) };
	for (size_t i = 0; i < count; i++)
		if (urgent[i])
			add_files(modules, kernel, catalog_syscall(catalog, i), modules->now);
	for (size_t i = 0; i < count; i++) {
		modules->absent[i] = is_absent(kernel, catalog_syscall(catalog, i));
		if (uses[i] != CALL_UNUSED)
			add_files(modules, kernel, catalog_syscall(catalog, i), modules->later);
	}
	modules->stamp = modules->later->len ? stamp_of(kernel, modules->later)
					     : stamp_of_all(modules, kernel, catalog);
	module_read_ahead(kernel, (const char *const *)modules->later->pdata);
	return modules;
}

void optional_modules_free(struct optional_modules *modules)
{
	if (!modules)
		return;
	g_ptr_array_unref(modules->now);
	g_ptr_array_unref(modules->later);
	g_free(modules->absent);
	g_free(modules->postponed);
	g_free(modules->stamp);
	g_free(modules);
}
