#include "kernel/fetch.h"

#include "arch/arch.h"
#include "base/failure.h"
#include "base/folder.h"
#include "base/tool.h"
#include "kernel/files/cache.h"
#include "kernel/packages.h"

#include <errno.h>
#include <unistd.h>

const struct fetch_flavour fetch_cloud = {
	"cloud", 35, "default-kernel", { "linux-image-6.12-cloud-", "linux-image-cloud-" }
};
const struct fetch_flavour fetch_generic = {
	"generic", 110, "generic-kernel", { "linux-image-6.12-", "linux-image-" }
};

char *fetch_cached(const struct fetch_flavour *flavour)
{
	g_autofree char *link = folder_in_cache(flavour->link);
	g_autofree char *target = g_file_read_link(link, NULL);

	cache_sweep();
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

static char *find_image_package(const struct fetch_flavour *flavour, const char *folder,
				GError **err)
{
	g_autoptr(GRegex) image = g_regex_new("linux-image-\\d+\\.\\d+\\.\\S+", 0, 0, NULL);
	g_autoptr(GError) cause = NULL;

	/* One dead source fails the update, yet the one that we need may have answered. */
	g_free(run_apt(folder, "apt-get", "update", NULL, &cause));
	for (size_t i = 0; i < G_N_ELEMENTS(flavour->meta_packages); i++) {
		g_autofree char *name =
			g_strconcat(flavour->meta_packages[i], arch_info.debian_name, NULL);
		g_autofree char *depends = run_apt(folder, "apt-cache", "depends", name, NULL);
		g_autoptr(GMatchInfo) match = NULL;

		if (depends && g_regex_match(image, depends, 0, &match))
			return g_match_info_fetch(match, 0);
	}
	return fail_null(err, FAILURE_CANNOT_RUN,
			 "cannot fetch %s%s: %s. On any system, download that package yourself and "
			 "give its .deb as KERNEL",
			 flavour->meta_packages[0], arch_info.debian_name,
			 cause ? cause->message
			       : "apt's sources do not offer it, or did not answer");
}

/* From 7.x, the image package only depends on those that hold the files. */
static bool download(const char *folder, const char *package, GError **err)
{
	g_autofree char *depends = run_apt(folder, "apt-cache", "depends", package, NULL);
	g_autoptr(GRegex) part =
		g_regex_new("Depends: (linux-(base|binary|modules)-\\d\\S+)", 0, 0, NULL);
	g_autofree char *said = run_apt(folder, "apt-get", "download", package, err);
	g_autoptr(GMatchInfo) match = NULL;

	for (g_regex_match(part, depends ?: "", 0, &match); said && g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *name = g_match_info_fetch(match, 1);

		g_free(said);
		said = run_apt(folder, "apt-get", "download", name, err);
	}
	return said && (packages_are_in(folder) ||
			fail(err, FAILURE_CANNOT_RUN, "apt-get did not download %s", package));
}

static bool remember(const struct fetch_flavour *flavour, const char *image,
		     const struct cache_draft *draft, GError **err)
{
	g_autofree char *cache = folder_in_cache(NULL), *link = folder_in_cache(flavour->link);
	g_autofree char *new_link = cache_draft_path(draft, flavour->link);

	/* A relative link, so that the cache can be moved or copied. */
	if (symlink(image + strlen(cache) + 1, new_link))
		return fail(err, FAILURE_CANNOT_RUN, "%s: %s", link, g_strerror(errno));
	return cache_draft_publish(draft, flavour->link, link, err);
}

char *fetch_download(const struct fetch_flavour *flavour, GError **err)
{
	g_autoptr(CacheDraft) draft = cache_draft_new(err);

	if (!draft)
		return NULL;
	/* Not the draft itself: apt clears out its folder of lists, and would take the lock too. */
	g_autofree char *folder = cache_draft_path(draft, "apt");
	g_mkdir_with_parents(folder, 0777);
	g_autofree char *package = find_image_package(flavour, folder, err);
	if (!package || !download(folder, package, err))
		return NULL;
	g_autofree char *image = packages_unpack(folder, NULL, err);
	return image && remember(flavour, image, draft, err) ? g_steal_pointer(&image) : NULL;
}
