#include "guest/pseudo/files/settings_folder.h"
#include "guest/pseudo/pseudo.h"

#include <dirent.h>
#include <fcntl.h>

/* Returns how many files could be read. */
static long settings_read_all(int folder)
{
	_Alignas(struct dirent64) char entries[4096];
	const struct dirent64 *entry;
	char text[4096];
	long count = 0, size;

	while ((size = syscall(SYS_getdents64, (long)folder, entries, sizeof(entries))) > 0) {
		for (long at = 0; at < size; at += entry->d_reclen) {
			entry = (const void *)(entries + at);
			int fd = entry->d_type == DT_REG ? openat(folder, entry->d_name, O_RDONLY)
							 : -1;

			if (fd < 0)
				continue;
			count += read(fd, text, sizeof(text)) >= 0;
			close(fd);
		}
	}
	return count;
}

/*
 * Takes (fd, folder), and reads each file of that folder of the mount's, in /sys/fs and in
 * /proc/fs. Returns how many there were.
 */
long read_disk_settings(const long *args)
{
	static const char *const tops[] = { "/sys/fs", "/proc/fs" };
	long count = 0;

	errno = ENOENT;
	for (int i = 0; i < 2; i++) {
		int folder = settings_open(args[0], tops[i], args[1], O_DIRECTORY);

		if (folder < 0)
			continue;
		count += settings_read_all(folder);
		close(folder);
	}
	return count ?: -1;
}
