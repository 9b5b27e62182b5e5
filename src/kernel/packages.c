#include "kernel/packages.h"

#include "base/failure.h"
#include "base/folder.h"
#include "base/textfile.h"
#include "kernel/files/cache.h"
#include "kernel/files/package.h"
#include "kernel/files/unpack.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define SUFFIX "\\.(d?deb|rpm|pkg\\.tar(\\.[a-z0-9]+)?)$"
/* NAME_VERSION_ARCH.deb, NAME-VERSION-BUILD.ARCH.rpm and NAME-VERSION-BUILD-ARCH.pkg.tar.zst */
#define VERSION                                                                                    \
	"(?|_([0-9][^_]*)_[^_]+\\.d?deb|-([0-9][^-]*-[^-]+)\\.\\w+\\.rpm|"                         \
	"-([0-9][^-]*-[^-]+)-\\w+\\.pkg\\.tar[.a-z0-9]*)$"
#define LARGE (200 << 20)
#define DRAFT "kernel"

struct package {
	char *path;
	char *release; /* empty if it holds no file of a kernel */
	char *version; /* by its name; NULL if that has none */
};
typedef struct package Package;

static void package_free(void *data)
{
	struct package *package = data;

	g_free(package->path);
	g_free(package->release);
	g_free(package->version);
	g_free(package);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Package, package_free)

static const char *name_of(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

static bool name_matches(const char *pattern, const char *path)
{
	return g_regex_match_simple(pattern, name_of(path), G_REGEX_RAW, 0);
}

static char *version_of(const char *path)
{
	g_autoptr(GRegex) pattern = g_regex_new(VERSION, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	return g_regex_match(pattern, name_of(path), 0, &match) ? g_match_info_fetch(match, 1)
								: NULL;
}

static struct package *package_new(const char *path, GError **err)
{
	struct package package = { .release = package_release(path, err) };

	if (!package.release)
		return NULL;
	package.path = g_strdup(path);
	package.version = version_of(path);
	return g_memdup2(&package, sizeof(package));
}

/* Ubuntu adds +1 to the version of an image that it has signed again. */
static bool extends(const char *version, const char *base)
{
	return g_str_has_prefix(version, base) && strchr("+", version[strlen(base)]);
}

/* Each `make bindeb-pkg` of one tree gives the same release, and only the version differs. */
static bool may_be_one_build(const char *version, const char *other)
{
	return !version || !other || extends(version, other) || extends(other, version);
}

static bool names_release(const struct package *package, const struct package *of)
{
	return strstr(name_of(package->path), of->release);
}

static bool are_siblings(const struct package *a, const struct package *b)
{
	if (!may_be_one_build(a->version, b->version))
		return false;
	if (*a->release)
		return g_str_equal(a->release, b->release);
	/* Headers, and packages that only depend on the others. */
	return names_release(a, b) || (a->version && b->version);
}

static GPtrArray *list_paths(const char *folder)
{
	GPtrArray *paths = textfile_list(folder, "", NULL) ?: g_ptr_array_new();

	for (size_t i = paths->len; i--;)
		if (!name_matches(SUFFIX, paths->pdata[i]))
			g_ptr_array_remove_index(paths, i);
	return paths;
}

bool packages_are_in(const char *folder)
{
	g_autoptr(GPtrArray) paths = list_paths(folder);

	return paths->len;
}

static bool is_named_for_kernel(const char *path)
{
	return name_matches("linux|kernel", path);
}

static bool are_of_one_format(const char *a, const char *b)
{
	return g_str_has_suffix(a, "deb") == g_str_has_suffix(b, "deb") &&
	       g_str_has_suffix(a, "rpm") == g_str_has_suffix(b, "rpm");
}

/* Those in @folder that hold files of a kernel, and belong with @given if that is not NULL. */
static GPtrArray *find_in(const char *folder, const struct package *given, GError **err)
{
	g_autoptr(GPtrArray) paths = list_paths(folder);
	g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(package_free);
	/* apt's cache has thousands of others, which take too long to look into. */
	bool by_name = given && is_named_for_kernel(given->path);

	for (size_t i = 0; !given && i < paths->len; i++)
		by_name |= is_named_for_kernel(paths->pdata[i]);
	for (size_t i = 0; i < paths->len; i++) {
		const char *path = paths->pdata[i];
		g_autofree char *version = version_of(path);

		if ((by_name && !is_named_for_kernel(path)) ||
		    (given && (g_str_equal(name_of(path), name_of(given->path)) ||
			       !are_of_one_format(path, given->path) ||
			       !may_be_one_build(version, given->version))))
			continue;
		/* A download that broke off must not pass for a kernel with fewer modules. */
		bool is_needed = !given || (version && given->version);
		g_autoptr(Package) package = package_new(path, is_needed ? err : NULL);
		if (!package && is_needed)
			return NULL;
		if (package && *package->release && (!given || are_siblings(given, package)))
			g_ptr_array_add(found, g_steal_pointer(&package));
	}
	return g_steal_pointer(&found);
}

/* A distribution's flavours, such as amd64 and cloud-amd64, share a version. */
static void keep_named(GPtrArray *packages, const struct package *given)
{
	bool names_any = false;

	for (size_t i = 0; i < packages->len; i++)
		names_any |= names_release(given, packages->pdata[i]);
	for (size_t i = packages->len; names_any && i--;)
		if (!names_release(given, packages->pdata[i]))
			g_ptr_array_remove_index(packages, i);
}

static bool check_one_kernel(const GPtrArray *packages, const char *path, GError **err)
{
	for (size_t i = 0; i < packages->len; i++) {
		for (size_t j = 0; j < i; j++) {
			const struct package *a = packages->pdata[j], *b = packages->pdata[i];

			if (!are_siblings(a, b))
				return fail(
					err, FAILURE_INPUT,
					"%s could mean more than one kernel, such as those of %s "
					"and %s; give the package that you want",
					path, name_of(a->path), name_of(b->path));
		}
	}
	return true;
}

/* The one that was given comes first, so that its files are the ones that are kept. */
static GPtrArray *choose(const char *path, GError **err)
{
	bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
	g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
	g_autoptr(Package) given = is_folder ? NULL : package_new(path, err);
	g_autoptr(GPtrArray) packages = given || is_folder ? find_in(folder, given, err) : NULL;

	if (packages && given)
		keep_named(packages, given);
	if (!packages || !check_one_kernel(packages, path, err))
		return NULL;
	if (given && (*given->release || !packages->len))
		g_ptr_array_insert(packages, 0, g_steal_pointer(&given));
	return g_steal_pointer(&packages);
}

static bool is_large(const char *path, struct stat *status)
{
	return !stat(path, status) && status->st_size > LARGE;
}

/* To hash a debug package would add seconds to every start. */
static bool add_to_digest(GChecksum *digest, const char *path, GError **err)
{
	struct stat status;

	if (is_large(path, &status)) {
		g_autofree char *stamp = g_strdup_printf("%s %ld %ld", name_of(path),
							 status.st_size, status.st_mtime);

		g_checksum_update(digest, (const guchar *)stamp, -1);
		return true;
	}
	g_autoptr(GBytes) bytes = unpack_read(path, err);
	if (bytes)
		g_checksum_update(digest, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
	return bytes;
}

static char *folder_for(const GPtrArray *packages, GError **err)
{
	g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA1);

	for (size_t i = 0; i < packages->len; i++)
		if (!add_to_digest(digest, ((struct package *)packages->pdata[i])->path, err))
			return NULL;
	g_autofree char *name = g_strdup_printf("packages/%.16s", g_checksum_get_string(digest));
	return folder_in_cache(name);
}

static char *find_image(const char *folder)
{
	g_autofree char *boot = g_build_filename(folder, "boot", NULL);
	g_autoptr(GDir) dir = g_dir_open(boot, 0, NULL);

	for (const char *name; dir && (name = g_dir_read_name(dir));)
		if (g_str_has_prefix(name, "vmlinuz-"))
			return g_build_filename(boot, name, NULL);
	return NULL;
}

static void *lacks_image(const GPtrArray *packages, const char *path, GError **err)
{
	const char *release = packages->len ? ((struct package *)packages->pdata[0])->release : "";

	return fail_null(err, FAILURE_INPUT,
			 "%s: no package there holds the vmlinuz of %s%s; add the one that does to "
			 "that folder: linux-image-RELEASE or linux-binary-RELEASE from Debian or "
			 "Ubuntu, kernel-core from Fedora or RHEL, or linux from Arch",
			 path, *release ? "Linux " : "its kernel", release);
}

static bool unpack_all(const GPtrArray *packages, const char *path, const char *folder,
		       progress_printer *progress, GError **err)
{
	g_autoptr(CacheDraft) draft = cache_draft_new(err);

	if (!draft)
		return false;
	g_autofree char *root = cache_draft_path(draft, DRAFT);
	for (size_t i = 0; i < packages->len; i++) {
		const struct package *package = packages->pdata[i];
		struct stat status;

		if (progress && is_large(package->path, &status))
			progress("unpacking %s into the cache, once", package->path);
		if (!package_extract(package->path, root, err))
			return false;
	}
	g_autofree char *image = find_image(root), *theirs = find_image(folder);
	if (!image)
		return lacks_image(packages, path, err);
	/* A cleaner of old files leaves their folders. */
	g_autofree char *remains = cache_draft_path(draft, "remains");
	if (!theirs)
		rename(folder, remains);
	return cache_draft_publish(draft, DRAFT, folder, err);
}

char *packages_unpack(const char *path, progress_printer *progress, GError **err)
{
	g_autoptr(GPtrArray) packages = choose(path, err);
	g_autofree char *folder = packages ? folder_for(packages, err) : NULL;
	char *image = folder ? find_image(folder) : NULL;

	if (image || !folder || !unpack_all(packages, path, folder, progress, err))
		return image;
	return find_image(folder)
		       ?: fail_null(err, FAILURE_CANNOT_RUN, "%s was removed as it was made",
				    folder);
}
