#include "trace/process/proc.h"

#include "base/failure.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The first fields of a line of mountinfo. */
enum {
	MOUNT_DEVICE = 2,
	MOUNT_ROOT,
	MOUNT_POINT,
	MOUNT_FIELDS
};

bool proc_is_ours(GError **err)
{
	g_autofree char *self = g_file_read_link("/proc/self", NULL);

	return (self && strtol(self, NULL, 10) == getpid()) ||
	       fail(err, FAILURE_CANNOT_RUN,
		    "/proc does not show this pid namespace; mount it, as `unshare --mount-proc` "
		    "does");
}

char *proc_text(int pid, const char *file)
{
	g_autofree char *path = pid == PROC_SELF ? g_strconcat("/proc/self/", file, NULL)
						 : g_strdup_printf("/proc/%d/%s", pid, file);
	char *text = NULL;

	g_file_get_contents(path, &text, NULL, NULL);
	return text;
}

char *proc_field(const char *text, const char *field)
{
	g_autofree char *label = g_strconcat("\n", field, ":", NULL);
	const char *at = !text || g_str_has_prefix(text, label + 1) ? text : strstr(text, label);

	if (!at)
		return NULL;
	at = strchr(at, ':') + 1;
	at += strspn(at, " \t");
	return g_strndup(at, strcspn(at, "\n"));
}

char *proc_status(int pid, const char *field)
{
	g_autofree char *text = proc_text(pid, "status");

	return proc_field(text, field);
}

uint64_t proc_number(int pid, const char *field, unsigned base)
{
	g_autofree char *text = proc_status(pid, field);

	return text ? g_ascii_strtoull(text, NULL, base) : 0;
}

bool proc_is_alive(int pid)
{
	g_autofree char *state = proc_status(pid, "State");

	return state && *state != 'Z' && *state != 'X';
}

GArray *proc_ids(const char *folder)
{
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	GArray *ids = g_array_new(false, false, sizeof(int));

	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		int id = strtol(name, NULL, 10);

		if (g_ascii_isdigit(*name))
			g_array_append_val(ids, id);
	}
	return ids;
}

struct relative {
	int pid, parent, group, session;
};

static int field_number(const char *text, const char *field)
{
	g_autofree char *number = proc_field(text, field);

	return number ? strtol(number, NULL, 10) : 0;
}

/* Whom it descends from: its parent, or once that is gone, the leader of its group or session. */
static bool descends_from(const struct relative *process, int pid)
{
	if (process->parent == pid)
		return true;
	return (process->group == pid || process->session == pid) && process->pid != pid &&
	       getsid(process->parent) != process->session;
}

GArray *proc_family(int pid)
{
	g_autoptr(GArray) ids = proc_ids("/proc");
	g_autofree struct relative *all = g_new0(struct relative, ids->len + 1);
	GArray *family = g_array_new(false, false, sizeof(int));

	for (unsigned i = 0; i < ids->len; i++) {
		int id = g_array_index(ids, int, i);
		g_autofree char *status = proc_text(id, "status");

		if (id != pid && id != getpid())
			all[i] = (struct relative){ id, field_number(status, "PPid"),
						    field_number(status, "NSpgid"),
						    field_number(status, "NSsid") };
	}
	g_array_append_val(family, pid);
	for (unsigned next = 0; next < family->len; next++) {
		for (unsigned i = 0; i < ids->len; i++) {
			if (all[i].pid &&
			    descends_from(&all[i], g_array_index(family, int, next))) {
				g_array_append_val(family, all[i].pid);
				all[i].pid = 0;
			}
		}
	}
	return family;
}

char *proc_path(int pid, const char *link)
{
	g_autofree char *where = g_strdup_printf("/proc/%d/%s", pid, link);
	char *path = g_file_read_link(where, NULL);

	/* The mark of a deleted file may also be part of a name. */
	if (path && (*path != '/' || (g_str_has_suffix(path, " (deleted)") && access(path, F_OK))))
		*path = '\0';
	return path;
}

char *proc_descriptor_link(int pid, int fd)
{
	return g_strdup_printf("/proc/%d/fd/%d", pid, fd);
}

static const char *const namespace_links[NAMESPACE_COUNT] = {
	[NAMESPACE_MOUNT] = "mnt",
	[NAMESPACE_NET] = "net",
	[NAMESPACE_UTS] = "uts",
	[NAMESPACE_IPC] = "ipc",
	[NAMESPACE_USER] = "user",
	[NAMESPACE_PID] = "pid",
	[NAMESPACE_CHILD_PID] = "pid_for_children",
};

uint32_t proc_namespace(int pid, enum namespace_kind kind)
{
	g_autofree char *task = pid == PROC_SELF ? g_strdup("self") : g_strdup_printf("%d", pid);
	g_autofree char *link = g_strdup_printf("/proc/%s/ns/%s", task, namespace_links[kind]);
	g_autofree char *name = g_file_read_link(link, NULL);
	const char *number = name ? strchr(name, '[') : NULL;

	return number ? strtoul(number + 1, NULL, 10) : 0;
}

bool proc_has_io_uring(int pid, bool *polled)
{
	g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
	g_autoptr(GArray) fds = proc_ids(folder);
	bool any = false;

	for (unsigned i = 0; i < fds->len; i++) {
		int fd = g_array_index(fds, int, i);
		g_autofree char *link = proc_descriptor_link(pid, fd);
		g_autofree char *kind = g_file_read_link(link, NULL);

		if (g_strcmp0(kind, "anon_inode:[io_uring]") != 0)
			continue;

		g_autofree char *file = g_strdup_printf("fdinfo/%d", fd),
				*info = proc_text(pid, file);
		*polled |= !info || !strstr(info, "\nSqThread:\t-1\n");
		any = true;
	}
	return any;
}

static void clear_mount(void *data)
{
	struct proc_mount *mount = data;

	g_free(mount->device);
	g_free(mount->root);
	g_free(mount->point);
}

GArray *proc_mounts(int pid)
{
	g_autofree char *text = proc_text(pid, "mountinfo");

	if (!text)
		return NULL;

	GArray *mounts = g_array_new(false, false, sizeof(struct proc_mount));
	g_array_set_clear_func(mounts, clear_mount);
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		g_auto(GStrv) fields = g_strsplit(line, " ", MOUNT_FIELDS + 1);

		if (g_strv_length(fields) <= MOUNT_FIELDS)
			continue;
		struct proc_mount mount = { g_strdup(fields[MOUNT_DEVICE]),
					    g_strcompress(fields[MOUNT_ROOT]),
					    g_strcompress(fields[MOUNT_POINT]),
					    strstr(fields[MOUNT_FIELDS], " shared:") };
		g_array_append_val(mounts, mount);
	}
	return mounts;
}

bool proc_program_is_privileged(const char *program)
{
	struct stat file;

	if (stat(program, &file))
		return false;
	return (file.st_mode & S_ISUID && file.st_uid != geteuid()) ||
	       (file.st_mode & S_ISGID && file.st_mode & S_IXGRP && file.st_gid != getegid()) ||
	       getxattr(program, "security.capability", NULL, 0) > 0;
}
