#include "gate/changes/scratch.h"

#include "gate/changes/links.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* Folders are listed from the top down until there are so many names. It takes about 20 ms. */
#define MOST_NAMES 20000

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

struct scratch {
	char *root;
	GHashTable *owned;
	GHashTable *old,
		*listed; /* the names that were there, and the folders that they are all of */
};

static GHashTable *path_set_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void list_folder(struct scratch *scratch, const char *folder, GQueue *queue)
{
	g_autoptr(DIR) dir = opendir(folder);

	for (struct dirent *entry; dir && (entry = readdir(dir));) {
		if (g_hash_table_size(scratch->old) == MOST_NAMES)
			return;
		if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
			continue;

		char *path = g_build_filename(folder, entry->d_name, NULL);
		g_hash_table_replace(scratch->old, path, path);
		if (entry->d_type == DT_DIR)
			g_queue_push_tail(queue, g_strdup(path));
	}
	if (dir)
		g_hash_table_add(scratch->listed, g_strdup(folder));
}

struct scratch *scratch_new(bool live)
{
	struct scratch *scratch = g_new(struct scratch, 1);
	char *real = live ? realpath(g_get_tmp_dir(), NULL) : NULL;
	GQueue queue = G_QUEUE_INIT;

	*scratch = (struct scratch){ real ? real : g_canonicalize_filename(g_get_tmp_dir(), NULL),
				     path_set_new(), path_set_new(), path_set_new() };
	for (char *folder = g_strdup(real); folder; folder = g_queue_pop_head(&queue)) {
		if (g_hash_table_size(scratch->old) < MOST_NAMES)
			list_folder(scratch, folder, &queue);
		g_free(folder);
	}
	return scratch;
}

void scratch_free(struct scratch *scratch)
{
	g_free(scratch->root);
	g_hash_table_unref(scratch->owned);
	g_hash_table_unref(scratch->old);
	g_hash_table_unref(scratch->listed);
	g_free(scratch);
}

bool scratch_contains(const struct scratch *scratch, const char *path)
{
	return links_is_below(path, scratch->root);
}

bool scratch_owns(const struct scratch *scratch, const char *path)
{
	g_autofree char *above = g_strdup(path);

	for (; scratch_contains(scratch, above); *strrchr(above, '/') = '\0')
		if (g_hash_table_contains(scratch->owned, above))
			return true;
	return false;
}

enum novelty scratch_novelty(const struct scratch *scratch, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);

	if (g_hash_table_contains(scratch->old, path))
		return NOVELTY_OLD;
	return g_hash_table_contains(scratch->listed, folder) ? NOVELTY_NEW : NOVELTY_UNKNOWN;
}

void scratch_add(struct scratch *scratch, const char *path)
{
	if (scratch_contains(scratch, path) && !scratch_owns(scratch, path))
		g_hash_table_add(scratch->owned, g_strdup(path));
}

void scratch_remove(struct scratch *scratch, const char *path)
{
	g_hash_table_remove(scratch->owned, path);
}
