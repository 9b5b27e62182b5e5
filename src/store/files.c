#include "store/files.h"

#include "base/autoclose.h"
#include "base/text/printable.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/file.h>

/* The kernel lets go of the lock when we die, so it is never stale. */
int lock_folder(const char *folder)
{
	g_autofree char *path = g_build_filename(folder, STORE_LOCK, NULL);
	int lock = g_mkdir_with_parents(folder, 0777)
			   ? -1
			   : open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);

	if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB)) {
		close(lock);
		errno = EWOULDBLOCK;
		return -1;
	}
	return lock;
}

int open_crash(const char *campaign, const char *crash)
{
	g_auto(GStrv) steps = g_strsplit(crash + strlen(campaign), "/", 0);
	autoclose int at = open(campaign, O_PATH | O_DIRECTORY | O_CLOEXEC);

	for (char **step = steps; *step; step++) {
		if (g_str_equal(*step, ".."))
			return -1;
		int next = openat(at, **step ? *step : ".",
				  O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

		close_fd(&at);
		at = next;
	}
	return g_steal_fd(&at);
}

bool has_plain_file(int folder, const char *name, struct stat *status)
{
	return !fstatat(folder, name, status, AT_SYMLINK_NOFOLLOW) && S_ISREG(status->st_mode);
}

char *read_plain_file(int folder, const char *name, size_t most, bool from_end, uint64_t *size)
{
	struct stat status;

	if (!has_plain_file(folder, name, &status))
		return NULL;
	autoclose int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	size_t wanted = MIN(most, (size_t)status.st_size);
	g_autofree char *bytes = g_malloc(wanted + 1);
	ssize_t got = pread(fd, bytes, wanted, from_end ? status.st_size - wanted : 0);

	*size = status.st_size;
	return got < 0 ? NULL : printable_new(bytes, got);
}
