#include "guest/pseudo/files/settings_folder.h"

#include "guest/pseudo/pseudo.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>

#define SETTINGS_GET_PATH _IOR(0x15, 1, char[129])         /* FS_IOC_GETFSSYSFSPATH, since 6.9 */
#define SETTINGS_GET_BTRFS_INFO _IOR(0x94, 31, char[1024]) /* BTRFS_IOC_FS_INFO */

int settings_open(int fd, const char *top, long address, int flags)
{
	unsigned char answer[1024] = { 0 };
	char name[128], path[320];
	int end;

	if (pseudo_read_string(name, sizeof(name), address))
		return -1;
	/* The global settings would outlast the program. */
	if (strstr(name, "..")) {
		errno = EINVAL;
		return -1;
	}
	if (!ioctl(fd, SETTINGS_GET_PATH, answer)) {
		end = sprintf(path, "%s/%.128s", top, (char *)answer + 1);
	} else if (!ioctl(fd, SETTINGS_GET_BTRFS_INFO, answer)) {
		end = sprintf(path, "%s/btrfs/", top);
		for (int i = 0; i < 16; i++)
			end += sprintf(path + end,
				       i >= 4 && i <= 10 && i % 2 == 0 ? "-%02x" : "%02x",
				       answer[16 + i]);
	} else {
		return -1;
	}
	snprintf(path + end, sizeof(path) - end, "/%s", name);
	return open(path, flags | O_NOFOLLOW);
}
