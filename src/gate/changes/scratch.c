#include "gate/changes/scratch.h"

#include "gate/calls/effects.h"
#include "gate/scope/links.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* Folders are listed from the top down until there are so many names. It takes about 20 ms. */
#define MOST_NAMES 20000

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

struct scratch {
	GPtrArray *roots;
	GTree *owned, *attempts; /* each path has its offence, or NULL once it is removed */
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
	const char *const roots[] = { g_get_tmp_dir(), "/tmp", "/var/tmp", "/dev/shm" };
	struct scratch *scratch = g_new(struct scratch, 1);
	GQueue queue = G_QUEUE_INIT;

	*scratch = (struct scratch){ g_ptr_array_new_with_free_func(g_free), offences_new_pending(),
				     offences_new_pending(), path_set_new(), path_set_new() };
	for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
		char *real = live ? realpath(roots[i], NULL) : NULL;

		g_ptr_array_add(scratch->roots, real ?: g_canonicalize_filename(roots[i], NULL));
		if (real)
			g_queue_push_tail(&queue, g_strdup(real));
	}
	for (char *folder; (folder = g_queue_pop_head(&queue)); g_free(folder))
		if (g_hash_table_size(scratch->old) < MOST_NAMES &&
		    !g_hash_table_contains(scratch->listed, folder))
			list_folder(scratch, folder, &queue);
	return scratch;
}

void scratch_free(struct scratch *scratch)
{
	g_ptr_array_unref(scratch->roots);
	g_tree_unref(scratch->owned);
	g_tree_unref(scratch->attempts);
	g_hash_table_unref(scratch->old);
	g_hash_table_unref(scratch->listed);
	g_free(scratch);
}

bool scratch_contains(const struct scratch *scratch, const char *path)
{
	for (unsigned i = 0; i < scratch->roots->len; i++)
		if (links_is_below(path, scratch->roots->pdata[i]))
			return true;
	return effects_lists_path("temporary", path);
}

bool scratch_is_plain(const struct scratch *scratch, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);

	return links_is_below(path, scratch->roots->pdata[0]) ||
	       g_ptr_array_find_with_equal_func(scratch->roots, folder, g_str_equal, NULL);
}

bool scratch_owns(const struct scratch *scratch, const char *path)
{
	g_autofree char *above = g_strdup(path);

	for (; strchr(above, '/') && scratch_contains(scratch, above); *strrchr(above, '/') = '\0')
		if (g_tree_lookup(scratch->owned, above))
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

void scratch_add(struct scratch *scratch, const char *path, struct offence *offence)
{
	g_tree_insert(scratch->owned, g_strdup(path), offence);
	g_tree_remove(scratch->attempts, path);
}

void scratch_add_attempt(struct scratch *scratch, const char *path, struct offence *offence)
{
	g_tree_insert(scratch->attempts, g_strdup(path), offence);
}

void scratch_remove(struct scratch *scratch, const char *path)
{
	if (g_tree_lookup(scratch->owned, path))
		g_tree_insert(scratch->owned, g_strdup(path), NULL);
}

bool scratch_was_removed(const struct scratch *scratch, const char *path)
{
	return g_tree_lookup_node(scratch->owned, path) && !g_tree_lookup(scratch->owned, path);
}

void scratch_finish(struct scratch *scratch, struct offences *offences)
{
	offences_take_all(offences, scratch->owned);
	offences_take_all(offences, scratch->attempts);
}
