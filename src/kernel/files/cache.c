#include "kernel/files/cache.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "base/folder.h"
#include "base/order.h"
#include "base/textfile.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#define ATTEMPTS 8
#define LOCK_FILE ".lock"

struct cache_draft {
	FolderDraft *folder;
	int lock;
};

/* A file and not the folder itself, since only a file's lock is seen by other clients of NFS. */
static int open_lock(const char *folder)
{
	autoclose int fd = open(folder, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	return fd < 0 ? -1 : openat(fd, LOCK_FILE, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
}

static void remove_locked(const char *folder, int *lock)
{
	folder_remove(folder);
	/* NFS keeps an open file, and so its folder. */
	close_fd(lock);
	rmdir(folder);
}

static bool is_intact(const struct cache_draft *draft)
{
	g_autofree char *path = cache_draft_path(draft, LOCK_FILE);
	struct stat held, there;

	return !fstat(draft->lock, &held) && !stat(path, &there) && held.st_ino == there.st_ino;
}

struct cache_draft *cache_draft_new(GError **err)
{
	g_autofree char *cache = folder_in_cache(NULL);

	cache_sweep();
	/* Another process may sweep it away before it is locked. */
	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		g_autoptr(CacheDraft) draft = g_new(struct cache_draft, 1);

		*draft = (struct cache_draft){ folder_draft_new(cache, err), -1 };
		if (!draft->folder)
			return NULL;
		if ((draft->lock = open_lock(draft->folder)) < 0)
			continue;
		/* Where there are no locks, nothing is swept either. */
		flock(draft->lock, LOCK_EX);
		if (is_intact(draft))
			return g_steal_pointer(&draft);
	}
	return fail_null(err, FAILURE_CANNOT_RUN, "cannot write in %s: %s", cache,
			 g_strerror(errno));
}

void cache_draft_free(struct cache_draft *draft)
{
	if (!draft)
		return;
	if (draft->folder)
		remove_locked(draft->folder, &draft->lock);
	g_free(draft->folder);
	g_free(draft);
}

char *cache_draft_path(const struct cache_draft *draft, const char *name)
{
	return g_build_filename(draft->folder, name, NULL);
}

bool cache_draft_publish(const struct cache_draft *draft, const char *name, const char *path,
			 GError **err)
{
	g_autofree char *from = cache_draft_path(draft, name);
	g_autofree char *parent = g_path_get_dirname(path);

	/* Its writer may have made the folders anew, and then only part of it is there. */
	if (!is_intact(draft))
		return fail(err, FAILURE_CANNOT_RUN, "%s was removed as it was made; try again",
			    draft->folder);
	g_mkdir_with_parents(parent, 0777);
	return folder_draft_publish(from, path, err);
}

static void sweep(const char *name_in_cache)
{
	g_autofree char *parent = folder_in_cache(name_in_cache);
	g_autoptr(GDir) dir = g_dir_open(parent, 0, NULL);

	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		if (!g_str_has_prefix(name, FOLDER_DRAFT_PREFIX))
			continue;
		g_autofree char *folder = g_build_filename(parent, name, NULL);
		autoclose int lock = open_lock(folder);

		if (lock >= 0 && !flock(lock, LOCK_EX | LOCK_NB))
			remove_locked(folder, &lock);
	}
}

void cache_sweep(void)
{
	sweep(NULL);
	sweep("packages");
}

static int64_t time_of_use(const char *path)
{
	struct stat status;

	return stat(path, &status)
		       ? 0
		       : status.st_mtime * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
}

static int compare_uses(const void *a, const void *b)
{
	int64_t x = time_of_use(*(char *const *)a), y = time_of_use(*(char *const *)b);

	return ORDER(y, x);
}

GPtrArray *cache_list(const char *folder)
{
	g_autofree char *path = folder_in_cache(folder);
	GPtrArray *paths =
		g_file_test(path, G_FILE_TEST_IS_DIR) ? textfile_list(path, "", NULL) : NULL;

	if (!paths)
		return g_ptr_array_new();
	g_ptr_array_sort(paths, compare_uses);
	return paths;
}

void cache_trim(const char *folder, unsigned most)
{
	g_autoptr(GPtrArray) all = cache_list(folder);

	for (size_t i = most; i < all->len; i++)
		unlink(all->pdata[i]);
}

static char *path_of(const char *folder, const char *name)
{
	g_autofree char *parent = folder_in_cache(folder);

	return g_build_filename(parent, name, NULL);
}

int cache_open(const char *folder, const char *name)
{
	g_autofree char *path = path_of(folder, name);
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd >= 0)
		futimens(fd, NULL);
	return fd;
}

/* After a power cut, the name must not be there without the contents. */
static bool copy_durably(int from, const char *path)
{
	autoclose int to = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	off_t offset = 0;
	ssize_t sent;

	while ((sent = sendfile(to, from, &offset, G_MAXINT32)) > 0)
		continue;
	return !sent && !fdatasync(to);
}

void cache_store(const char *folder, const char *name, int fd, unsigned most)
{
	g_autoptr(CacheDraft) draft = cache_draft_new(NULL);
	g_autofree char *copy = draft ? cache_draft_path(draft, name) : NULL;
	g_autofree char *path = path_of(folder, name);

	if (copy && copy_durably(fd, copy) && cache_draft_publish(draft, name, path, NULL))
		cache_trim(folder, most);
}
