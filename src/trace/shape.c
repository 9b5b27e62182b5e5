#include "trace/shape.h"

#include <stdlib.h>
#include <string.h>

#define PATH .path = { 1 }
#define AT_PATH .fd = { 1 }, .path = { 2 }
#define DESCRIPTOR .fd = { 1 }
#define TWO_PATHS .path = { 1, 2 }
#define TWO_AT_PATHS .fd = { 1, 3 }, .path = { 2, 4 }
#define FOLLOWS .follow = FOLLOW_ALWAYS
#define FOLLOWS_BY(argument) .follow = FOLLOW_UNLESS_FLAGGED, .flags = (argument)

/*
 * In byte order. write(), ftruncate() and their like are not here: they need a descriptor that is
 * open for writing, so its open is the event. The arguments of an exec follow its path.
 */
static const struct row {
	const char *call;
	struct shape shape;
} rows[] = {
	{ "accept", { .action = ACTION_ACCEPT } },
	{ "accept4", { .action = ACTION_ACCEPT } },
	{ "bind", { ACTION_MAKE, .path = { 2 }, .quirk = QUIRK_SOCKET_ADDRESS } },
	{ "chmod", { ACTION_ALTER, PATH, FOLLOWS } },
	{ "chown", { ACTION_ALTER, PATH, FOLLOWS } },
	{ "chown32", { ACTION_ALTER, PATH, FOLLOWS } },
	{ "creat", { ACTION_OPEN, PATH, FOLLOWS } },
	{ "execve", { ACTION_EXEC, PATH, FOLLOWS } },
	{ "execveat", { ACTION_EXEC, AT_PATH, FOLLOWS } },
	{ "fchmod", { ACTION_ALTER, DESCRIPTOR } },
	{ "fchmodat", { ACTION_ALTER, AT_PATH, FOLLOWS } },
	{ "fchmodat2", { ACTION_ALTER, AT_PATH, FOLLOWS_BY(4) } },
	{ "fchown", { ACTION_ALTER, DESCRIPTOR } },
	{ "fchown32", { ACTION_ALTER, DESCRIPTOR } },
	{ "fchownat", { ACTION_ALTER, AT_PATH, FOLLOWS_BY(5) } },
	{ "file_setattr", { ACTION_ALTER, AT_PATH, FOLLOWS_BY(5) } },
	{ "fremovexattr", { ACTION_ALTER, DESCRIPTOR } },
	{ "fsetxattr", { ACTION_ALTER, DESCRIPTOR } },
	{ "futimesat", { ACTION_ALTER, AT_PATH, FOLLOWS } },
	{ "ioctl", { ACTION_ALTER, DESCRIPTOR, .flags = 2, .quirk = QUIRK_IOCTL } },
	{ "lchown", { ACTION_ALTER, PATH } },
	{ "lchown32", { ACTION_ALTER, PATH } },
	{ "link", { ACTION_LINK, TWO_PATHS } },
	{ "linkat", { ACTION_LINK, TWO_AT_PATHS, .flags = 5, .follow = FOLLOW_IF_FLAGGED } },
	{ "lremovexattr", { ACTION_ALTER, PATH } },
	{ "lsetxattr", { ACTION_ALTER, PATH } },
	{ "mkdir", { ACTION_MAKE, PATH } },
	{ "mkdirat", { ACTION_MAKE, AT_PATH } },
	{ "mknod", { ACTION_MAKE, PATH } },
	{ "mknodat", { ACTION_MAKE, AT_PATH } },
	{ "open", { ACTION_OPEN, PATH, .flags = 2, FOLLOWS } },
	{ "open_by_handle_at", { ACTION_OPEN, DESCRIPTOR, .flags = 3 } },
	{ "openat", { ACTION_OPEN, AT_PATH, .flags = 3, FOLLOWS } },
	{ "openat2",
	  { ACTION_OPEN, AT_PATH, .flags = 3, FOLLOWS, .quirk = QUIRK_FLAGS_IN_MEMORY } },
	{ "removexattr", { ACTION_ALTER, PATH, FOLLOWS } },
	{ "removexattrat", { ACTION_ALTER, AT_PATH, FOLLOWS_BY(3) } },
	{ "rename", { ACTION_RENAME, TWO_PATHS } },
	{ "renameat", { ACTION_RENAME, TWO_AT_PATHS } },
	{ "renameat2", { ACTION_RENAME, TWO_AT_PATHS, .flags = 5 } },
	{ "rmdir", { ACTION_REMOVE, PATH } },
	{ "setxattr", { ACTION_ALTER, PATH, FOLLOWS } },
	{ "setxattrat", { ACTION_ALTER, AT_PATH, FOLLOWS_BY(3) } },
	{ "symlink", { ACTION_SYMLINK, .path = { 2, 1 } } },
	{ "symlinkat", { ACTION_SYMLINK, .fd = { 2 }, .path = { 3, 1 } } },
	{ "truncate", { ACTION_ALTER, PATH, FOLLOWS } },
	{ "truncate64", { ACTION_ALTER, PATH, FOLLOWS } },
	{ "unlink", { ACTION_REMOVE, PATH } },
	{ "unlinkat", { ACTION_REMOVE, AT_PATH } },
	{ "utime", { ACTION_ALTER, PATH, FOLLOWS } },
	{ "utimensat", { ACTION_ALTER, AT_PATH, FOLLOWS_BY(4) } },
	{ "utimensat_time64", { ACTION_ALTER, AT_PATH, FOLLOWS_BY(4) } },
	{ "utimes", { ACTION_ALTER, PATH, FOLLOWS } },
};

static int compare_call(const void *call, const void *row)
{
	return strcmp(call, ((const struct row *)row)->call);
}

const struct shape *shape_find(const char *call, unsigned actions)
{
	const struct row *row = call && actions ? bsearch(call, rows, sizeof(rows) / sizeof(*rows),
							  sizeof(*rows), compare_call)
						: NULL;

	return row && actions & 1U << row->shape.action ? &row->shape : NULL;
}
