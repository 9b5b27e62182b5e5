#include "base/failure.h"
#include "base/walk.h"
#include "gate/policy/pattern.h"
#include "gate/state/kernel_file.h"
#include "gate/state/state.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define NS_PER_S 1000000000LL
/* A change within one tick of the last would leave ctime as it is. */
#define LONGEST_TICK_NS (20 * 1000000LL)
#define COARSE_TICK_NS (2 * NS_PER_S + LONGEST_TICK_NS) /* where times are whole seconds */

struct reading {
	GHashTable *facts;
	GHashTable *walked;  /* the real paths of folders */
	GPtrArray *targets;  /* of the links that were met, in that order */
	int64_t now, settle; /* how long to wait until a change is sure to give a new ctime */
	bool counters_too;   /* the user named one */
	dev_t device;        /* of the last file */
	const struct kernel_fs *fs;
};

static int64_t nanoseconds(struct timespec time)
{
	return CLAMP(time.tv_sec, 0, G_MAXINT64 / NS_PER_S - 9) * NS_PER_S + time.tv_nsec;
}

static char *describe(struct reading *reading, const struct stat *file)
{
	int64_t tick = file->st_ctim.tv_nsec ? LONGEST_TICK_NS : COARSE_TICK_NS;

	reading->settle =
		MAX(reading->settle, MIN(tick, nanoseconds(file->st_ctim) + tick - reading->now));
	return g_strdup_printf("inode=%ju\tmode=%o\towner=%u:%u\tsize=%jd\tctime=%jd.%09ld",
			       (uintmax_t)file->st_ino, file->st_mode, file->st_uid, file->st_gid,
			       (intmax_t)file->st_size, (intmax_t)file->st_ctim.tv_sec,
			       file->st_ctim.tv_nsec);
}

static bool is_missing(int error)
{
	return error == ENOENT || error == ENOTDIR || error == ELOOP;
}

/* The real path of what @link points to, which may be a link again; else as it is written. */
static char *target_of(const char *link)
{
	g_autofree char *text = g_file_read_link(link, NULL), *folder = g_path_get_dirname(link);
	g_autofree char *path =
		text && *text == '/' ? g_strdup(text) : g_build_filename(folder, text ?: "?", NULL);
	g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
	bool again = g_file_test(path, G_FILE_TEST_IS_SYMLINK);
	g_autofree char *real = realpath(again ? parent : path, NULL);

	return real ? g_build_filename(real, again ? name : NULL, NULL) : g_steal_pointer(&path);
}

/* A device's links lead to its bus, its driver and its class, and so to all of sysfs. */
static bool is_in_device(const char *link)
{
	g_autofree char *parent = g_path_get_dirname(link), *folder = realpath(parent, NULL);

	for (char *slash; folder && (slash = strrchr(folder, '/')); *slash = '\0') {
		g_autofree char *subsystem = g_build_filename(folder, "subsystem", NULL);

		if (g_file_test(subsystem, G_FILE_TEST_IS_SYMLINK))
			return true;
	}
	return false;
}

/* Adds where it leads to @fact, which it frees. */
static char *follow(struct reading *reading, const FTSENT *link, bool named, char *fact)
{
	g_autofree char *start = fact, *target = target_of(link->fts_path);

	if (!reading->fs || named || !is_in_device(link->fts_path))
		g_ptr_array_add(reading->targets, g_strdup(target));
	return g_strconcat(start, "\ttarget=", g_strdelimit(target, "\t", ' '), NULL);
}

/* @real is its real path. /dev/stderr leads to the gate's own descriptors, which move too. */
static bool is_passed_over(const struct reading *reading, const FTSENT *entry, const char *real)
{
	g_autofree char *parent = g_path_get_dirname(real);

	return reading->fs && !reading->counters_too &&
	       (kernel_file_moves(reading->fs, real) ||
		(entry->fts_info == FTS_SL && g_str_has_suffix(parent, "/fd")));
}

static bool read_entry(struct reading *reading, FTS *walk, FTSENT *entry, const char *real,
		       bool named, GError **err)
{
	const struct stat *file = entry->fts_statp;

	if (file->st_dev != reading->device)
		reading->fs = kernel_fs_of(entry->fts_path);
	reading->device = file->st_dev;
	if (named)
		reading->counters_too = reading->fs && kernel_file_moves(reading->fs, real);
	if (g_hash_table_contains(reading->facts, entry->fts_path) ||
	    is_passed_over(reading, entry, real) ||
	    (entry->fts_info == FTS_D && !g_hash_table_add(reading->walked, g_strdup(real))))
		return !fts_set(walk, entry, FTS_SKIP);

	char *fact = reading->fs ? kernel_file_describe(reading->fs, real, file, named, err)
				 : describe(reading, file);
	if (fact && S_ISLNK(file->st_mode))
		fact = follow(reading, entry, named, fact);
	if (fact)
		g_hash_table_insert(reading->facts, g_strdup(entry->fts_path), fact);
	return fact;
}

static bool read_tree(struct reading *reading, const char *path, bool named, GError **err)
{
	g_autoptr(FTS) walk =
		fts_open((char *[]){ (char *)path, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	g_autofree char *root =
		g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : realpath(path, NULL);

	if (!walk)
		return fail(err, FAILURE_CANNOT_RUN, "%s: %s", path, g_strerror(errno));
	for (FTSENT *entry; (entry = fts_read(walk));) {
		bool failed = entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR ||
			      entry->fts_info == FTS_ERR;

		if (entry->fts_info == FTS_DP || (failed && is_missing(entry->fts_errno)))
			continue;
		if (failed)
			return fail(err, FAILURE_CANNOT_RUN, "cannot read %s: %s", entry->fts_path,
				    g_strerror(entry->fts_errno));

		g_autofree char *real =
			g_build_filename(root ?: path, entry->fts_path + strlen(path), NULL);
		if (!read_entry(reading, walk, entry, real, named && !entry->fts_level, err))
			return false;
	}
	return true;
}

bool state_read_files(const char *pattern, G_GNUC_UNUSED struct state_owner owner,
		      GHashTable *facts, GError **err)
{
	g_autoptr(GHashTable) walked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(g_free);
	struct reading reading = { facts, walked, targets, .now = g_get_real_time() * 1000 };
	g_autofree char *wild = pattern_as_glob(pattern);
	g_auto(glob_t) found = { 0 };
	bool read = read_tree(&reading, pattern, true, err);

	if (read && !g_hash_table_size(facts) && !pattern_find(wild, &found))
		return fail(err, FAILURE_CANNOT_RUN, "cannot read a folder in which %s might match",
			    pattern);
	for (size_t i = 0; read && i < found.gl_pathc; i++)
		read = read_tree(&reading, found.gl_pathv[i], false, err);
	for (unsigned i = 0; read && i < targets->len; i++)
		read = read_tree(&reading, targets->pdata[i], false, err);
	g_usleep(reading.settle / 1000);
	return read;
}
