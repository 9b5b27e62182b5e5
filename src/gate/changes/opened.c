#include "gate/changes/opened.h"

#include "base/order.h"

#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <time.h>

#define ZFS_MAGIC 0x2fc12fc1

/* These stamp each write by this machine's clock. The kernel's own files and NFS do not. */
static const long stamping[] = { BTRFS_SUPER_MAGIC,     EXT4_SUPER_MAGIC, F2FS_SUPER_MAGIC,
				 OVERLAYFS_SUPER_MAGIC, RAMFS_MAGIC,      TMPFS_MAGIC,
				 XFS_SUPER_MAGIC,       ZFS_MAGIC };

struct file {
	struct offence *offence;
	bool mapped;
};

struct opened {
	GTree *files;
	struct timespec start; /* by the clock that stamps files, so no later stamp is below it */
};

static void free_file(void *file)
{
	offence_free(((struct file *)file)->offence);
	g_free(file);
}

struct opened *opened_new(void)
{
	struct opened *opened = g_new(struct opened, 1);

	opened->files = g_tree_new_full(order_keys, NULL, g_free, free_file);
	clock_gettime(CLOCK_REALTIME_COARSE, &opened->start);
	return opened;
}

void opened_free(struct opened *opened)
{
	g_tree_unref(opened->files);
	g_free(opened);
}

static long file_system_of(const char *path)
{
	struct statfs system;

	return statfs(path, &system) ? 0 : system.f_type;
}

bool opened_can_tell(const struct event *event, const char *path)
{
	long system = event->descriptor.kind == DESCRIPTOR_FILE ? file_system_of(path) : 0;
	struct stat file;

	/* In another mount namespace, the same path may be another file. */
	for (size_t i = 0; i < G_N_ELEMENTS(stamping); i++)
		if (system == stamping[i])
			return !stat(path, &file) && file.st_ino == event->descriptor.inode;
	return false;
}

void opened_add(struct opened *opened, const char *path, struct offence *offence)
{
	if (g_tree_lookup(opened->files, path))
		offence_free(offence);
	else
		g_tree_insert(opened->files, g_strdup(path),
			      g_memdup2(&(struct file){ offence, false }, sizeof(struct file)));
}

void opened_map(struct opened *opened, const char *path)
{
	struct file *file = g_tree_lookup(opened->files, path);

	if (file)
		file->mapped = true;
}

/* A stamp with no nanoseconds may have been rounded down. */
static bool is_before(struct timespec stamp, struct timespec start)
{
	return stamp.tv_sec != start.tv_sec ? stamp.tv_sec < start.tv_sec
					    : stamp.tv_nsec && stamp.tv_nsec < start.tv_nsec;
}

/* Such a file has no page to write back, and so nothing notices when one is stored to. */
static bool may_be_in_memory(long system)
{
	return system == TMPFS_MAGIC || system == RAMFS_MAGIC || system == OVERLAYFS_SUPER_MAGIC;
}

void opened_finish(struct opened *opened, struct offences *offences)
{
	for (GTreeNode *node = g_tree_node_first(opened->files); node;
	     node = g_tree_node_next(node)) {
		const char *path = g_tree_node_key(node);
		struct file *file = g_tree_node_value(node);
		long system = file_system_of(path);
		struct stat now;

		/* A write moves both times. A copy up by overlayfs moves only ctime. */
		if (stat(path, &now) || !(is_before(now.st_mtim, opened->start) ||
					  is_before(now.st_ctim, opened->start)))
			offences_take(offences, g_steal_pointer(&file->offence));
		else if (file->mapped && may_be_in_memory(system))
			offences_take(offences, offence_as_unsure(g_steal_pointer(&file->offence)));
	}
}
