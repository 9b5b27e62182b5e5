#include "trace/stack/locate.h"

#include "base/autoclose.h"
#include "trace/process/proc.h"

#include <fcntl.h>
#include <glib.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>

int locate_regular_file(const char *path)
{
	autoclose int handle = open(path, O_PATH | O_CLOEXEC);
	g_autofree char *again = g_strdup_printf("/proc/self/fd/%d", handle);
	struct stat status;

	if (fstat(handle, &status) || !S_ISREG(status.st_mode))
		return -1;
	return open(again, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

/* Devices are not compared: btrfs and overlayfs give stat() others than a mapping has. */
static bool is_same(int fd, const struct mapped_file *file)
{
	struct statfs system;
	struct stat status;

	if (fstat(fd, &status) || (file->size && (uint64_t)status.st_size != file->size))
		return false;
	/* eBPF sees the file of one of an overlay's layers. */
	return status.st_ino == file->inode ||
	       (file->size && !fstatfs(fd, &system) && system.f_type == OVERLAYFS_SUPER_MAGIC);
}

static G_GNUC_PRINTF(2, 3) int try_path(const struct mapped_file *file, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	g_autofree char *path = g_strdup_vprintf(format, values);
	va_end(values);

	int fd = locate_regular_file(path);
	if (fd >= 0 && !is_same(fd, file))
		close_fd(&fd);
	return fd;
}

/* The rest of @path below @folder, or NULL. */
static const char *below(const char *path, const char *folder)
{
	size_t length = folder[1] ? strlen(folder) : 0;

	return !strncmp(path, folder, length) && (!path[length] || path[length] == '/')
		       ? path + length
		       : NULL;
}

/* A container's files are mostly ours too, at other paths, and outlast it there. */
static int try_our_mounts(const struct mapped_file *file)
{
	g_autofree char *device =
		g_strdup_printf("%u:%u", major(file->device), minor(file->device));
	g_autoptr(GArray) mounts = proc_mounts(PROC_SELF);
	int fd = -1;

	for (unsigned i = 0; mounts && i < mounts->len && fd < 0; i++) {
		const struct proc_mount *mount = &g_array_index(mounts, struct proc_mount, i);
		const char *rest = below(file->inner_path, mount->root);

		if (rest && g_str_equal(mount->device, device))
			fd = try_path(file, "%s%s", mount->point, rest);
	}
	return fd;
}

int locate_mapped_file(const struct mapped_file *file)
{
	/* This finds even a deleted file, but needs CAP_CHECKPOINT_RESTORE. */
	int fd = try_path(file, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, file->pid, file->start,
			  file->end);

	if (fd < 0 && file->path)
		fd = try_path(file, "/proc/%d/root%s", file->pid, file->path);
	if (fd < 0 && file->inner_path)
		fd = try_our_mounts(file);
	if (fd < 0 && file->path)
		fd = try_path(file, "%s", file->path);
	if (fd < 0)
		fd = try_path(file, "/proc/%d/exe", file->pid);
	if (fd < 0 && file->path && file->parent)
		fd = try_path(file, "/proc/%d/root%s", file->parent, file->path);
	return fd;
}
