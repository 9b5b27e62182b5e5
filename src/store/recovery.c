#include "store/recovery.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "base/folder.h"
#include "base/walk.h"
#include "crash/folder/names.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Whoever is deleting the folder may not be done yet. */
#define TRIES 3
#define TRY_AGAIN_US (100 * G_TIME_SPAN_MILLISECOND)

/* A quarter of the mappings that Linux allows a process by default. */
#define MOST_MAPPED 16384

enum open_file {
	FILE_LOCK,
	FILE_DATABASE,
	FILE_LOG,
	FILE_INDEX,
	FILE_COUNT
};

static const char *const names[FILE_COUNT] = { STORE_LOCK, STORE_DATABASE, STORE_DATABASE "-wal",
					       STORE_DATABASE "-shm" };

struct kept_folder {
	GHashTable *files;     /* of GMappedFile, by relative path */
	struct timespec mtime; /* of the folder, at the last look */
	bool has_been_at_rest; /* a change within one tick of the clock leaves the same time */
};

struct recovery {
	struct stat files[FILE_COUNT]; /* they are open, so no other file gets their inodes */
	GHashTable *folders;           /* of struct kept_folder, by path */
	size_t mapped;
};

static bool look_at(const struct store *store, enum open_file file, struct stat *status)
{
	g_autofree char *path = g_build_filename(store->folder, names[file], NULL);

	return !stat(path, status);
}

static bool is_in_place(const struct store *store, enum open_file file)
{
	const struct stat *ours = &store->recovery->files[file];
	struct stat status;

	/* Where the file system cannot have a log, there never was one. */
	return !ours->st_mode || (look_at(store, file, &status) && status.st_dev == ours->st_dev &&
				  status.st_ino == ours->st_ino);
}

static void kept_folder_free(void *data)
{
	struct kept_folder *kept = data;

	g_hash_table_unref(kept->files);
	g_free(kept);
}

struct recovery *recovery_new(const struct store *store)
{
	struct recovery *recovery = g_new0(struct recovery, 1);

	for (enum open_file file = 0; file < FILE_COUNT; file++)
		look_at(store, file, &recovery->files[file]);
	recovery->folders =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, kept_folder_free);
	return recovery;
}

void recovery_free(struct recovery *recovery)
{
	if (!recovery)
		return;
	g_hash_table_unref(recovery->folders);
	g_free(recovery);
}

void recovery_forget(struct recovery *recovery, const char *folder)
{
	const struct kept_folder *kept = g_hash_table_lookup(recovery->folders, folder);

	recovery->mapped -= kept ? g_hash_table_size(kept->files) : 0;
	g_hash_table_remove(recovery->folders, folder);
}

static bool restore_lock(struct store *store, GError **err)
{
	int lock = lock_folder(store->folder);

	if (lock < 0)
		return fail(err, FAILURE_CANNOT_RUN, "%s",
			    errno == EWOULDBLOCK ? "another trapline has taken its place"
						 : g_strerror(errno));
	close_fd(&store->lock);
	store->lock = lock;
	look_at(store, FILE_LOCK, &store->recovery->files[FILE_LOCK]);
	return true;
}

static bool restore_database(struct store *store, GError **err)
{
	g_autofree char *path = g_build_filename(store->folder, STORE_DATABASE, NULL);

	if (!access(path, F_OK) && !is_in_place(store, FILE_DATABASE))
		return fail(err, FAILURE_CANNOT_RUN,
			    "another " STORE_DATABASE " has taken its place");

	g_autoptr(FolderDraft) draft = folder_draft_new(store->folder, err);
	g_autofree char *copy = draft ? g_build_filename(draft, STORE_DATABASE, NULL) : NULL;
	if (!copy || !database_copy(store->db, copy, err))
		return false;
	for (enum open_file file = FILE_LOG; file < FILE_COUNT; file++) {
		g_autofree char *stale = g_build_filename(store->folder, names[file], NULL);

		unlink(stale);
	}
	if (rename(copy, path))
		return fail(err, FAILURE_CANNOT_RUN, "%s", g_strerror(errno));
	look_at(store, FILE_DATABASE, &store->recovery->files[FILE_DATABASE]);

	struct database *db = database_open(path, true, err);
	if (!db)
		return false;
	/* SQLite sees that the old one has moved, and leaves the files of that name alone. */
	database_close(store->db);
	store->db = db;
	for (enum open_file file = FILE_LOG; file < FILE_COUNT; file++)
		look_at(store, file, &store->recovery->files[file]);
	return true;
}

/* A file that has gone stays mapped, since the rest of the folder may be about to follow it. */
static void map_files(struct recovery *recovery, const char *folder, struct kept_folder *kept)
{
	g_autoptr(FTS) walk =
		fts_open((char *[]){ (char *)folder, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

	for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
		GMappedFile *file = entry->fts_info == FTS_F && recovery->mapped < MOST_MAPPED
					    ? g_mapped_file_new(entry->fts_path, false, NULL)
					    : NULL;

		if (file)
			recovery->mapped += g_hash_table_insert(
				kept->files, g_strdup(entry->fts_path + strlen(folder) + 1), file);
	}
}

static void keep_crash(struct recovery *recovery, int opened, const char *folder)
{
	struct kept_folder *kept = g_hash_table_lookup(recovery->folders, folder);
	struct stat status;

	if (fstat(opened, &status))
		return;
	if (!kept) {
		kept = g_new0(struct kept_folder, 1);
		kept->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						    (GDestroyNotify)g_mapped_file_unref);
		g_hash_table_insert(recovery->folders, g_strdup(folder), kept);
	}

	bool is_same = kept->mtime.tv_sec == status.st_mtim.tv_sec &&
		       kept->mtime.tv_nsec == status.st_mtim.tv_nsec;
	if (!is_same || !kept->has_been_at_rest)
		map_files(recovery, folder, kept);
	kept->has_been_at_rest = is_same;
	kept->mtime = status.st_mtim;
}

static bool restore_file(const struct kept_folder *kept, const char *folder, const char *name,
			 GError **err)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	GMappedFile *file = g_hash_table_lookup(kept->files, name);

	/* One that is there is newer: a reproduction may have ended meanwhile. */
	return !file || !access(path, F_OK) ||
	       folder_write(folder, name, g_mapped_file_get_contents(file),
			    g_mapped_file_get_length(file), err);
}

/* The title goes last, since it is what marks the folder as whole. */
static bool restore_crash(const struct kept_folder *kept, const char *folder, GError **err)
{
	GHashTableIter each;

	g_hash_table_iter_init(&each, kept->files);
	for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
		if (!g_str_equal(name, CRASH_FILE_TITLE) && !restore_file(kept, folder, name, err))
			return false;
	return restore_file(kept, folder, CRASH_FILE_TITLE, err);
}

/* Sets @gone to the name of what was missing, unless it is set. */
static bool check_crashes(struct store *store, const GArray *crashes, const char **gone,
			  GError **err)
{
	for (size_t i = 0; i < crashes->len; i++) {
		const struct crash_count *crash = &g_array_index(crashes, struct crash_count, i);
		const struct kept_folder *kept =
			g_hash_table_lookup(store->recovery->folders, crash->dir);
		autoclose int folder = open_crash(store->folder, crash->dir);
		g_autofree char *title = g_build_filename(crash->dir, CRASH_FILE_TITLE, NULL);

		if (!access(title, F_OK)) {
			keep_crash(store->recovery, folder, crash->dir);
		} else if (kept && g_hash_table_contains(kept->files, CRASH_FILE_TITLE)) {
			*gone = *gone ?: STORE_CRASHES;
			if (!restore_crash(kept, crash->dir, err))
				return false;
		}
	}
	return true;
}

static bool check_all(struct store *store, const GArray *crashes, const char **gone, GError **err)
{
	bool has_database = is_in_place(store, FILE_DATABASE) && is_in_place(store, FILE_LOG) &&
			    is_in_place(store, FILE_INDEX);

	if (!is_in_place(store, FILE_LOCK)) {
		*gone = *gone ?: has_database ? STORE_LOCK : "";
		if (!restore_lock(store, err))
			return false;
	}
	if (!has_database) {
		*gone = *gone ?: STORE_DATABASE;
		if (!restore_database(store, err))
			return false;
	}
	return check_crashes(store, crashes, gone, err);
}

bool recovery_check(struct store *store, const GArray *crashes, GError **err)
{
	g_autoptr(GError) cause = NULL;
	const char *gone = NULL;

	for (int tries = 1; !check_all(store, crashes, &gone, &cause) && tries < TRIES; tries++) {
		g_clear_error(&cause);
		g_usleep(TRY_AGAIN_US);
	}
	if (!gone)
		return true;

	g_autofree char *path = g_build_filename(store->folder, gone, NULL);
	if (cause)
		return fail(err, FAILURE_CANNOT_RUN,
			    "%s was deleted or moved during the run, and cannot be made again: %s",
			    path, cause->message);
	g_free(store->restored);
	store->restored = g_steal_pointer(&path);
	return true;
}
