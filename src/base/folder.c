#include "base/folder.h"

#include "base/failure.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

FolderDraft *folder_draft_new(const char *parent, GError **err)
{
	g_autofree char *path = g_build_filename(parent, ".draft-XXXXXX", NULL);

	if (g_mkdir_with_parents(parent, 0777) || !g_mkdtemp_full(path, 0777))
		return fail_null(err, FAILURE_CANNOT_RUN, "cannot write in %s: %s", parent,
				 g_strerror(errno));
	return g_steal_pointer(&path);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
			G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk)
{
	return remove(path);
}

void folder_draft_free(FolderDraft *draft)
{
	nftw(draft, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	g_free(draft);
}

bool folder_draft_publish(const FolderDraft *draft, const char *path, GError **err)
{
	if (rename(draft, path) && errno != ENOTEMPTY && errno != EEXIST)
		return fail(err, FAILURE_CANNOT_RUN, "cannot make %s: %s", path, g_strerror(errno));
	return true;
}

bool folder_write(const char *folder, const char *name, const void *data, size_t size, GError **err)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *parent = g_path_get_dirname(path);
	g_autoptr(GError) cause = NULL;

	g_mkdir_with_parents(parent, 0777);
	if (!g_file_set_contents_full(path, data, size,
				      G_FILE_SET_CONTENTS_CONSISTENT |
					      G_FILE_SET_CONTENTS_ONLY_EXISTING,
				      0666, &cause))
		return fail(err, FAILURE_CANNOT_RUN, "%s", cause->message);
	return true;
}

char *folder_in_cache(const char *name)
{
	return g_build_filename(g_get_user_cache_dir(), "trapline", name, NULL);
}
