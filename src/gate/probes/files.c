#include "base/failure.h"
#include "base/folder.h"
#include "base/walk.h"
#include "gate/probes/probe.h"

#include <errno.h>
#include <glob.h>
#include <linux/magic.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <time.h>

#define NS_PER_S 1000000000LL
/* A change within one tick of the last would leave ctime as it is. */
#define LONGEST_TICK_NS (10 * 1000000LL)

static int64_t nanoseconds(struct timespec time)
{
	return CLAMP(time.tv_sec, 0, G_MAXINT64 / NS_PER_S - 1) * NS_PER_S + time.tv_nsec;
}

/* The kernel's own files change with no new ctime, and get new ones when nothing changes. */
static bool is_made_up(const char *path)
{
	struct statfs system;

	return !statfs(path, &system) &&
	       (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC);
}

static char *describe_contents(const char *path, const struct stat *file, GError **err)
{
	g_autofree char *bytes = NULL, *sum = NULL;
	size_t size = 0;

	if (!S_ISREG(file->st_mode) || !(file->st_mode & S_IRUSR))
		return g_strdup("contents=");
	if (!g_file_get_contents(path, &bytes, &size, err))
		return NULL;
	sum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, size);
	return g_strdup_printf("contents=%.12s", sum);
}

static char *describe(const struct stat *file)
{
	return g_strdup_printf("inode=%ju\tmode=%o\towner=%u:%u\tsize=%jd\tctime=%jd.%09ld",
			       (uintmax_t)file->st_ino, file->st_mode, file->st_uid, file->st_gid,
			       (intmax_t)file->st_size, (intmax_t)file->st_ctim.tv_sec,
			       file->st_ctim.tv_nsec);
}

static bool read_tree(const char *path, GHashTable *facts, GError **err)
{
	g_autoptr(FTS) walk = fts_open((char *[]){ (char *)path, NULL },
				       FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
	bool made_up = is_made_up(path);
	struct timespec now;
	struct stat link;
	int64_t newest = 0;

	if (!walk)
		return fail(err, FAILURE_CANNOT_RUN, "%s: %s", path, g_strerror(errno));
	if (!made_up && !lstat(path, &link) && S_ISLNK(link.st_mode))
		g_hash_table_insert(facts, g_strconcat("the link ", path, NULL), describe(&link));
	for (FTSENT *entry; (entry = fts_read(walk));) {
		if (entry->fts_info == FTS_DP ||
		    (entry->fts_info == FTS_NS && entry->fts_errno == ENOENT))
			continue;
		if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR ||
		    entry->fts_info == FTS_ERR)
			return fail(err, FAILURE_CANNOT_RUN, "cannot read %s: %s", entry->fts_path,
				    g_strerror(entry->fts_errno));

		char *fact = made_up ? describe_contents(entry->fts_path, entry->fts_statp, err)
				     : describe(entry->fts_statp);
		if (!fact)
			return false;
		g_hash_table_insert(facts, g_strdup(entry->fts_path), fact);
		newest = MAX(newest, nanoseconds(entry->fts_statp->st_ctim));
	}
	clock_gettime(CLOCK_REALTIME, &now);
	if (nanoseconds(now) - newest < 2 * LONGEST_TICK_NS)
		g_usleep(2 * LONGEST_TICK_NS / 1000);
	return true;
}

/* As much of @pattern as names a folder is taken as it stands, brackets and all. */
static char *glob_of(const char *pattern)
{
	for (const char *slash = strrchr(pattern, '/'); slash;
	     slash = memrchr(pattern, '/', slash - pattern)) {
		g_autofree char *folder = g_strndup(pattern, slash - pattern);
		g_autofree char *literal = folder_as_glob(folder);

		if (g_file_test(folder, G_FILE_TEST_IS_DIR))
			return g_strconcat(literal, slash, NULL);
	}
	return g_strdup(pattern);
}

bool probe_files(const char *pattern, G_GNUC_UNUSED int owner, GHashTable *facts, GError **err)
{
	g_autofree char *wild = glob_of(pattern);
	glob_t found = { 0 };
	bool read = read_tree(pattern, facts, err);

	if (read && !g_hash_table_size(facts) && !glob(wild, GLOB_TILDE, NULL, &found))
		for (size_t i = 0; read && i < found.gl_pathc; i++)
			read = read_tree(found.gl_pathv[i], facts, err);
	globfree(&found);
	return read;
}
