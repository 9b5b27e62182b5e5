#include "guest/pseudo/files/stacked_mount.h"

#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>

/* <linux/mount.h> clashes with the C library's header, which other code in repro.c includes. */
enum {
	STACKED_SET_FLAG = 0,
	STACKED_SET_STRING = 1,
	STACKED_CREATE = 6
};

static void stacked_fill(int dir)
{
	static const struct {
		const char *name;
		long size;
	} files[] = { { "file0", 20000 },   { "file1/file0", 100 }, { "small", 60 },
		      { "large", 0x28000 }, { "many/0", 30 },       { "many/1", 30 } };

	mkdirat(dir, "file1", 0755);
	mkdirat(dir, "empty", 0755);
	mkdirat(dir, "many", 0755);
	for (size_t i = 0; i < sizeof(files) / sizeof(*files); i++) {
		int fd = openat(dir, files[i].name, O_CREAT | O_WRONLY, 0644);

		/* All that comes before is a hole. */
		if (pwrite(fd, "the end\n", 8, files[i].size - 8) > 0 && !i)
			fsetxattr(fd, "user.a", "value", 5, 0);
		close(fd);
	}
	if (!linkat(dir, "small", dir, "hard", 0) && !symlinkat("file0", dir, "link"))
		mkfifoat(dir, "fifo", 0644);
}

int stacked_open_tree(int dir, const char *name)
{
	bool is_new = !mkdirat(dir, name, 0755);
	int tree = openat(dir, name, O_DIRECTORY | O_NOFOLLOW);

	if (tree >= 0 && is_new)
		stacked_fill(tree);
	return tree;
}

static long stacked_create(long context, char *options)
{
	for (char *key; (key = strsep(&options, ","));) {
		char *value = strchr(key, '=');

		if (value)
			*value++ = '\0';
		if (*key &&
		    syscall(SYS_fsconfig, context,
			    (long)(value ? STACKED_SET_STRING : STACKED_SET_FLAG), key, value, 0L))
			return -1;
	}
	if (syscall(SYS_fsconfig, context, (long)STACKED_CREATE, NULL, NULL, 0L))
		return -1;
	return syscall(SYS_fsmount, context, 0L, 0L);
}

int stacked_make(const char *type, char *options)
{
	int context = syscall(SYS_fsopen, type, 0L);

	if (context < 0) {
		errno = errno == ENODEV ? ENOSYS : errno;
		return -1;
	}
	int top = stacked_create(context, options);
	close(context);
	return top;
}

int stacked_enter(int top)
{
	int root = fchdir(top) ? -1 : openat(top, ".", O_DIRECTORY);

	close(top);
	return root;
}
