#include "report/coverage/source.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* From the binary's folder: a module's own files, and the tree of a kernel's build folder. */
static const char *const neighbours[] = { ".", "../../..", "../../../source" };

/* A campaign from someone else names what it likes, and must not get other files into a page. */
static char *real_source(const char *path, struct stat *status)
{
	g_autofree char *real = realpath(path, NULL);
	const char *suffix = real ? strrchr(real, '.') : NULL;

	if (!suffix ||
	    !g_strv_contains((const char *[]){ ".c", ".h", ".S", ".rs", NULL }, suffix) ||
	    stat(real, status) || !S_ISREG(status->st_mode) || status->st_size > SOURCE_LARGEST)
		return NULL;
	return g_steal_pointer(&real);
}

static char *unchanged_source(const struct linemap_file *file, const char *path, bool *changed)
{
	struct stat status;
	g_autofree char *real = real_source(path, &status);

	*changed = real && status.st_mtime > file->built_at;
	return *changed ? NULL : g_steal_pointer(&real);
}

char *source_find(const struct linemap_file *file, char *const *folders, bool *changed)
{
	g_autofree char *home = g_path_get_dirname(file->binary);
	struct stat status;
	char *found = NULL;

	*changed = false;
	for (; folders && *folders && !found; folders++) {
		g_autofree char *path = g_build_filename(*folders, file->name, NULL);

		found = real_source(path, &status);
	}
	if (!found && g_path_is_absolute(file->path))
		found = unchanged_source(file, file->path, changed);
	for (size_t i = 0; i < G_N_ELEMENTS(neighbours) && !found && !*changed; i++) {
		g_autofree char *path = g_build_filename(home, neighbours[i], file->name, NULL);

		/* Far above a module, a bare name would be some other file. */
		if (!i || strchr(file->name, '/'))
			found = unchanged_source(file, path, changed);
	}
	return found;
}
