#include "trace/reader/descriptor.h"

#include "trace/process/proc.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static int read_pid(int tid, int fd)
{
	g_autofree char *file = g_strdup_printf("fdinfo/%d", fd), *info = proc_text(tid, file);
	g_autofree char *text = proc_field(info, "Pid");
	int pid = text ? strtol(text, NULL, 10) : 0;

	return MAX(pid, 0);
}

struct descriptor descriptor_identify(struct socket_info *sockets, struct caller *caller, int fd)
{
	g_autofree char *link = proc_descriptor_link(caller->tid, fd);
	struct stat file;

	if (stat(link, &file))
		return (struct descriptor){ .kind = errno == ENOENT ? DESCRIPTOR_NONE
								    : DESCRIPTOR_UNKNOWN };

	struct descriptor found = { descriptor_kind_of(file.st_mode), .inode = file.st_ino };
	if (found.kind != DESCRIPTOR_OTHER)
		return found;

	/* A socket's file, opened with O_PATH, has the same mode as a socket. */
	g_autofree char *name = g_file_read_link(link, NULL);
	if (name && g_str_has_prefix(name, "socket:")) {
		found.kind = DESCRIPTOR_SOCKET;
		if (!socket_info_identify(sockets, caller, fd, &found))
			return (struct descriptor){ DESCRIPTOR_UNKNOWN, .inode = found.inode };
	} else if (!g_strcmp0(name, "anon_inode:[pidfd]")) {
		found.kind = DESCRIPTOR_PROCESS;
		found.pid = read_pid(caller->tid, fd);
	}
	return found;
}
