#include "kernel/fetch.h"

#include "base/failure.h"
#include "base/folder.h"
#include "base/textfile.h"
#include "base/tool.h"
#include "kernel/unpack.h"

#include <errno.h>
#include <unistd.h>

#define DEFAULT_LINK "default-kernel"

/* Each depends on the newest image. Debian 12 has 6.12 under the first, Debian 13 the second. */
static const char *const meta_packages[] = {
	"linux-image-6.12-cloud-amd64",
	"linux-image-cloud-amd64",
};

char *fetch_cached(void)
{
	g_autofree char *link = folder_in_cache(DEFAULT_LINK);
	g_autofree char *target = g_file_read_link(link, NULL);

	return target && g_file_test(link, G_FILE_TEST_EXISTS) ? folder_in_cache(target) : NULL;
}

/* Package lists of our own need no root, and are never stale. */
static char *run_apt(const char *folder, const char *program, const char *verb, const char *package,
		     GError **err)
{
	g_autofree char *lists = g_strconcat("-oDir::State::lists=", folder, NULL);
	g_autofree char *cache = g_strconcat("-oDir::Cache=", folder, NULL);

	return tool_run(folder, (const char *[]){ program, lists, cache, verb, package, NULL },
			err);
}

static char *find_image_package(const char *folder, GError **err)
{
	g_autoptr(GRegex) image = g_regex_new("linux-image-\\d+\\.\\d+\\.\\S+", 0, 0, NULL);
	g_autoptr(GError) cause = NULL;

	/* One dead source fails the update, yet the one that we need may have answered. */
	g_free(run_apt(folder, "apt-get", "update", NULL, &cause));
	for (size_t i = 0; i < G_N_ELEMENTS(meta_packages); i++) {
		g_autofree char *depends =
			run_apt(folder, "apt-cache", "depends", meta_packages[i], NULL);
		g_autoptr(GMatchInfo) match = NULL;

		if (depends && g_regex_match(image, depends, 0, &match))
			return g_match_info_fetch(match, 0);
	}
	return fail_null(err, FAILURE_CANNOT_RUN,
			 "cannot fetch %s: %s. On any system, download that package yourself and "
			 "give its .deb as KERNEL",
			 meta_packages[0],
			 cause ? cause->message
			       : "apt's sources do not offer it, or did not answer");
}

static bool remember(const char *image, const char *draft, GError **err)
{
	g_autofree char *cache = folder_in_cache(NULL), *link = folder_in_cache(DEFAULT_LINK);
	g_autofree char *new_link = g_build_filename(draft, DEFAULT_LINK, NULL);

	/* A relative link, so that the cache can be moved or copied. */
	if (symlink(image + strlen(cache) + 1, new_link))
		return fail(err, FAILURE_CANNOT_RUN, "%s: %s", link, g_strerror(errno));
	return folder_draft_publish(new_link, link, err);
}

char *fetch_default(GError **err)
{
	g_autofree char *cache = folder_in_cache(NULL);
	g_autoptr(FolderDraft) draft = folder_draft_new(cache, err);
	g_autofree char *package = draft ? find_image_package(draft, err) : NULL;
	g_autofree char *said =
		package ? run_apt(draft, "apt-get", "download", package, err) : NULL;
	g_autoptr(GPtrArray) files = said ? textfile_list(draft, ".deb", err) : NULL;

	if (!files)
		return NULL;
	if (files->len != 1)
		return fail_null(err, FAILURE_CANNOT_RUN, "apt-get did not download %s", package);
	g_autofree char *image = unpack_package(files->pdata[0], err);
	return image && remember(image, draft, err) ? g_steal_pointer(&image) : NULL;
}
