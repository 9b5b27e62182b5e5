#include "base/folder.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "base/textfile.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>

#define LARGEST_COPY (1 << 30)
#define DEEPEST_COPY 8

FolderDraft *folder_draft_new(const char *parent, GError **err)
{
	g_autofree char *path = g_build_filename(parent, FOLDER_DRAFT_PREFIX "XXXXXX", NULL);

	if (g_mkdir_with_parents(parent, 0777) || !g_mkdtemp_full(path, 0777))
		return fail_null(err, FAILURE_CANNOT_RUN, "cannot write in %s: %s", parent,
				 g_strerror(errno));
	return g_steal_pointer(&path);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
			G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk)
{
	remove(path);
	return 0;
}

void folder_remove(const char *path)
{
	nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void folder_draft_free(FolderDraft *draft)
{
	folder_remove(draft);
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

static bool copy_tree(const char *from, const char *draft, const char *name, unsigned depth,
		      size_t *room, GError **err)
{
	g_autofree char *path = g_build_filename(from, name, NULL);
	struct stat status;

	if (lstat(path, &status) || (!depth && !S_ISDIR(status.st_mode)) || depth > DEEPEST_COPY)
		return fail(err, FAILURE_INPUT, "%s: not a plain folder of up to %d levels", from,
			    DEEPEST_COPY);
	if (S_ISREG(status.st_mode)) {
		autoclose int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
		g_autoptr(GString) bytes = textfile_read_bytes(path, fd, *room, err);

		*room -= bytes ? bytes->len : 0;
		return bytes && folder_write(draft, name, bytes->str, bytes->len, err);
	}
	if (!S_ISDIR(status.st_mode))
		return true;

	g_autoptr(GDir) dir = g_dir_open(path, 0, err);
	for (const char *entry; dir && (entry = g_dir_read_name(dir));) {
		g_autofree char *inner = g_build_filename(name, entry, NULL);

		if (!copy_tree(from, draft, inner, depth + 1, room, err))
			return false;
	}
	return dir;
}

bool folder_copy(const char *from, const char *to, GError **err)
{
	g_autofree char *parent = g_path_get_dirname(to);
	g_autoptr(FolderDraft) draft = folder_draft_new(parent, err);

	return draft && copy_tree(from, draft, "", 0, &(size_t){ LARGEST_COPY }, err) &&
	       folder_draft_publish(draft, to, err);
}

bool folder_has(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

char *folder_as_glob(const char *folder)
{
	g_autoptr(GRegex) marks = g_regex_new("[][*?\\\\]", G_REGEX_RAW, 0, NULL);

	return g_regex_replace(marks, folder, -1, 0, "\\\\\\0", 0, NULL);
}

char *folder_in_cache(const char *name)
{
	return g_build_filename(g_get_user_cache_dir(), "trapline", name, NULL);
}
