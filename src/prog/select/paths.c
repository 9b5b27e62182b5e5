#include "prog/select/paths.h"

#include "arch/arch.h"

#include <fnmatch.h>
#include <string.h>

/* A thousand slab caches have the same files, with the same code behind them. */
#define MAX_PER_NAME 3

/* A star here crosses folders. */
static const char *const forbidden[] = {
	/* These crash or stop the guest, as they are meant to. */
	"*/provoke-crash/*",
	"/proc/sysrq-trigger",
	"/dev/watchdog*",
	"/dev/snapshot",
	"/sys/power/*",
	"*/hwpoison/*",
	"*/hard_offline_page",
	/* These decide what is reported, or take it away, or forge it. */
	"/proc/sys/*panic*",
	"/proc/sys/kernel/printk*",
	"/proc/sys/kernel/tainted",
	"/proc/kmsg",
	"/dev/kmsg",
	"/dev/console",
	"/dev/ttyprintk",
	/* These reach the kernel's memory, the processor, the rings or the executor. */
	"/dev/mem",
	"/dev/port",
	"/dev/cpu/*/msr",
	"/proc/kcore",
	"/proc/self/mem",
	"/proc/bus/pci/*/*",
	"/sys/devices/pci*/resource?*",
	"/sys/devices/pci*/config",
	"/sys/devices/pci*/remove",
	"/sys/kernel/debug/kcov",
	"/sys/kernel/debug/fail*",
	"*/fail-nth",
	/* A read of these takes seconds, or never ends. */
	"/proc/kallsyms",
	"/proc/kpage*",
	"/sys/kernel/debug/tracing/*",
	"/sys/kernel/debug/*page_tables*",
	"/sys/kernel/debug/page_owner*",
	"/sys/kernel/debug/kmemleak",
	"/dev/rtc*",
};

struct paths {
	GPtrArray *all;
	bool are_victims;
	GHashTable *matches; /* by glob */
	GMutex lock;         /* guards that */
};

bool path_is_usable(const char *path)
{
	for (size_t i = 0; i < G_N_ELEMENTS(forbidden); i++)
		if (!fnmatch(forbidden[i], path, 0))
			return false;
	return *path == '/' && !g_str_equal(path, arch_info.boot.console_path);
}

struct paths *paths_new(const char *listing, bool are_victims)
{
	g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
	struct paths *paths = g_new(struct paths, 1);

	*paths = (struct paths){ g_ptr_array_new_with_free_func(g_free), are_victims,
				 .matches =
					 g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
							       (GDestroyNotify)g_ptr_array_unref) };
	g_mutex_init(&paths->lock);
	for (char **line = lines; *line; line++)
		if (path_is_usable(*line))
			g_ptr_array_add(paths->all, g_strdup(*line));
	return paths;
}

void paths_free(struct paths *paths)
{
	if (!paths)
		return;
	g_mutex_clear(&paths->lock);
	g_hash_table_unref(paths->matches);
	g_ptr_array_unref(paths->all);
	g_free(paths);
}

/* Folders end with a slash, and match only a pattern that does. */
static bool matches_one(const char *pattern, const char *path)
{
	const char *deep = strstr(pattern, "**/");

	if (g_str_has_suffix(path, "/") != g_str_has_suffix(pattern, "/"))
		return false;
	if (!deep)
		return !fnmatch(pattern, path, strstr(pattern, "**") ? 0 : FNM_PATHNAME);

	g_autofree char *shallow =
		g_strdup_printf("%.*s%s", (int)(deep - pattern), pattern, deep + 3);
	return !fnmatch(pattern, path, 0) || matches_one(shallow, path);
}

static bool matches(char **patterns, const char *path)
{
	bool included = false;

	for (; *patterns; patterns++) {
		if (**patterns != '-')
			included = included || matches_one(*patterns, path);
		else if (matches_one(*patterns + 1, path))
			return false;
	}
	return included;
}

static bool is_one_too_many(GHashTable *counts, const char *path)
{
	char *name = g_path_get_basename(path);

	name[strcspn(name + 1, G_CSET_DIGITS) + 1] = '\0';
	size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, name)) + 1;
	g_hash_table_insert(counts, name, GSIZE_TO_POINTER(count));
	return count > MAX_PER_NAME;
}

const GPtrArray *paths_matching(struct paths *paths, const char *glob)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&paths->lock);
	GPtrArray *found = g_hash_table_lookup(paths->matches, glob);

	if (found)
		return found;

	g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	bool takes_all = paths->are_victims && g_str_equal(glob, PATHS_VICTIMS);
	g_auto(GStrv) patterns = g_strsplit(takes_all ? "/**" : glob, ":", -1);

	found = g_ptr_array_new();
	for (size_t i = 0; i < paths->all->len; i++)
		if (matches(patterns, paths->all->pdata[i]) &&
		    (paths->are_victims || !is_one_too_many(counts, paths->all->pdata[i])))
			g_ptr_array_add(found, paths->all->pdata[i]);
	g_hash_table_insert(paths->matches, (char *)glob, found);
	return found;
}
