#include "guest/pseudo/disks/disk_submit.h"

#include "guest/pseudo/disks/disk_copy.h"
#include "guest/pseudo/disks/fsck_commands.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

int disk_submit(int file, const char *type)
{
	const struct fsck_command *fsck = fsck_command_for(type);
	char path[32], command[128];

	mkdir("/tmp", 0777);
	snprintf(path, sizeof(path), DISK_SAVED_PREFIX "%s", type);
	int copy = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
	if (copy < 0 || (disk_copy(copy, file) | close(copy)) || !fsck)
		return -1;
	snprintf(command, sizeof(command), "%s %s >&2", fsck->command, path);
	int status = system(command);
	return WIFEXITED(status) && WEXITSTATUS(status) != 127 &&
	       WEXITSTATUS(status) & fsck->faults;
}
