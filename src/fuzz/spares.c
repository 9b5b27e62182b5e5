#include "fuzz/spares.h"

#include <sys/stat.h>

static bool has_name(GPtrArray *names, const char *name)
{
	return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static void add_files(struct spares *spares, const struct kernel *kernel,
		      const struct syscall *syscall, GPtrArray *names)
{
	for (const char *const *name = syscall->modules; *name; name++) {
		const char *path = module_look_up(kernel, *name);

		if (!path || !*path || has_name(spares->now, *name))
			continue;
		spares->postponed[syscall->index] = names == spares->later;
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
static char *stamp_of_all(struct spares *spares, const struct kernel *kernel,
			  const struct catalog *catalog)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);

	for (size_t i = 0; i < catalog_syscall_count(catalog); i++)
		add_files(spares, kernel, catalog_syscall(catalog, i), names);
	return stamp_of(kernel, names);
}

struct spares *spares_plan(const struct kernel *kernel, const struct catalog *catalog,
			   const enum call_use *uses, const bool *urgent)
{
	size_t count = catalog_syscall_count(catalog);
	struct spares *spares = g_new(struct spares, 1);

	*spares = (struct spares){ .now = g_ptr_array_new_null_terminated(1, NULL, true),
				   .later = g_ptr_array_new_null_terminated(1, NULL, true),
				   .absent = g_new0(bool, count),
				   .postponed = g_new0(bool, count) };
	for (size_t i = 0; i < count; i++)
		if (urgent[i])
			add_files(spares, kernel, catalog_syscall(catalog, i), spares->now);
	for (size_t i = 0; i < count; i++) {
		spares->absent[i] = is_absent(kernel, catalog_syscall(catalog, i));
		if (uses[i] != CALL_UNUSED)
			add_files(spares, kernel, catalog_syscall(catalog, i), spares->later);
	}
	spares->stamp = spares->later->len ? stamp_of(kernel, spares->later)
					   : stamp_of_all(spares, kernel, catalog);
	module_read_ahead(kernel, (const char *const *)spares->later->pdata);
	return spares;
}

void spares_free(struct spares *spares)
{
	if (!spares)
		return;
	g_ptr_array_unref(spares->now);
	g_ptr_array_unref(spares->later);
	g_free(spares->absent);
	g_free(spares->postponed);
	g_free(spares->stamp);
	g_free(spares);
}
