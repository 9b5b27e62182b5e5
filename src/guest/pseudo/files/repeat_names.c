#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#define NAMES_MOST 4096
#define NAMES_RENAMED 10000 /* is added to the number of a name */

enum names_operation {
	NAMES_CREATE, /* a file of the given size */
	NAMES_MKDIR,
	NAMES_SYMLINK, /* with a target of the given size */
	NAMES_LINK,    /* to the name of number 0, which must exist */
	NAMES_RENAME,
	NAMES_REMOVE,
	NAMES_READ,
	NAMES_SET_XATTR, /* these three are on the descriptor itself, which may be a file's */
	NAMES_GET_XATTR,
	NAMES_REMOVE_XATTR,
};

static char names_value[0x10000];

/* The number, padded with letters to @length. */
static void names_print(char name[NAME_MAX + 1], const char *start, unsigned number, size_t length)
{
	size_t end = sprintf(name, "%s%u", start, number);

	for (; end < length && end < NAME_MAX; end++)
		name[end] = 'a' + end % 26;
	name[end] = '\0';
}

static long names_transfer(int dir, const char *name, int flags, size_t size)
{
	int fd = openat(dir, name, flags | O_NOFOLLOW | O_NONBLOCK, 0644);

	if (fd < 0)
		return -1;
	long result = !size             ? 0
		      : flags & O_CREAT ? write(fd, names_value, size)
					: read(fd, names_value, size);
	close(fd);
	return result;
}

static long names_apply(int dir, long operation, unsigned number, size_t length, size_t size)
{
	char name[NAME_MAX + 1], other[NAME_MAX + 1];

	names_print(name, operation >= NAMES_SET_XATTR ? "user." : "", number, length);
	names_print(other, "", operation == NAMES_LINK ? 0 : number + NAMES_RENAMED, length);
	switch (operation) {
	case NAMES_CREATE:
		return names_transfer(dir, name, O_CREAT | O_WRONLY, size);
	case NAMES_MKDIR:
		return mkdirat(dir, name, 0755);
	case NAMES_SYMLINK:
		return symlinkat(names_value, dir, name);
	case NAMES_LINK:
		return linkat(dir, other, dir, name, 0);
	case NAMES_RENAME:
		return renameat(dir, name, dir, other);
	case NAMES_REMOVE:
		if (!unlinkat(dir, name, 0))
			return 0;
		return errno == EISDIR ? unlinkat(dir, name, AT_REMOVEDIR) : -1;
	case NAMES_READ:
		return names_transfer(dir, name, O_RDONLY, size);
	case NAMES_SET_XATTR:
		return fsetxattr(dir, name, names_value, size, 0);
	case NAMES_GET_XATTR:
		return fgetxattr(dir, name, names_value, size);
	case NAMES_REMOVE_XATTR:
		return fremovexattr(dir, name);
	default:
		errno = EINVAL;
		return -1;
	}
}

/*
 * Takes (folder, operation, first, step, count, length, size), and does one thing to many numbered
 * names, which splits and merges a file system's trees. Returns how often that worked. It passes
 * over a name that is missing or taken, and stops at any other error.
 */
long repeat_names(const long *args)
{
	const size_t size = (size_t)args[6] % sizeof(names_value);
	long done = 0;

	memset(names_value, 'v', size);
	names_value[size] = '\0';
	errno = EINVAL;
	for (unsigned i = 0; i < (unsigned long)args[4] && i < NAMES_MOST; i++) {
		unsigned number = (unsigned)args[2] + i * (unsigned)args[3];

		if (names_apply(args[0], args[1], number, args[5], size) >= 0)
			done++;
		else if (errno != ENOENT && errno != EEXIST && errno != ENODATA)
			break;
	}
	return done ?: -1;
}
