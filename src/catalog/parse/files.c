#include "catalog/parse/files.h"

#include "base/failure.h"
#include "base/textfile.h"
#include "catalog/core/limits.h"
#include "catalog/parse/constfile.h"

#include <string.h>
#include <sys/stat.h>

#define DESCRIPTION_SUFFIX ".txt"

struct reading {
	enum arch arch;
	GPtrArray *names, *texts;
	GHashTable *seen; /* "device:inode", which every path to a file shares */
};

static bool read_once(struct reading *reading, const char *path, GError **err)
{
	struct stat status;

	if (!stat(path, &status) &&
	    !g_hash_table_add(reading->seen,
			      g_strdup_printf("%lu:%lu", (unsigned long)status.st_dev,
					      (unsigned long)status.st_ino)))
		return true;

	char *text = textfile_read(path, MAX_FILE_SIZE, err);
	if (!text)
		return false;
	g_ptr_array_add(reading->names, g_strdup(path));
	g_ptr_array_add(reading->texts, text);
	return true;
}

static bool read_constants(struct reading *reading, const char *path, GError **err)
{
	g_autofree char *beside = g_strconcat(path, CONSTFILE_SUFFIX, NULL);

	if (g_file_test(beside, G_FILE_TEST_EXISTS))
		return read_once(reading, beside, err);
	if (!g_str_has_suffix(path, DESCRIPTION_SUFFIX))
		return true;

	/* syzkaller once kept a file for each architecture, and its tree still has a few. */
	g_autofree char *stem = g_strndup(path, strlen(path) - strlen(DESCRIPTION_SUFFIX));
	g_autofree char *old = constfile_find_for_arch(stem, reading->arch);
	return !old || read_once(reading, old, err);
}

static bool read_path(struct reading *reading, const char *path, GError **err)
{
	g_autoptr(GPtrArray) files = textfile_list(path, DESCRIPTION_SUFFIX, err);

	if (!files)
		return false;
	if (!files->len)
		return fail(err, FAILURE_INPUT,
			    "%s: holds no *" DESCRIPTION_SUFFIX " files; name the folder that does",
			    path);
	for (unsigned i = 0; i < files->len; i++)
		if (!read_once(reading, files->pdata[i], err) ||
		    !read_constants(reading, files->pdata[i], err))
			return false;
	return true;
}

bool files_read(enum arch arch, const char *const *paths, GPtrArray *names, GPtrArray *texts,
		GError **err)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct reading reading = { arch, names, texts, seen };

	for (; paths && *paths; paths++) {
		if (read_path(&reading, *paths, err))
			continue;
		if (err)
			error_make_printable(*err);
		return false;
	}
	return true;
}
