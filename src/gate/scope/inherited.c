#include "gate/scope/inherited.h"

#include "gate/calls/effects.h"
#include "trace/process/proc.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct inherited {
	GHashTable *streams, *files, *mapped, *other_terminals; /* paths */
	GHashTable *sockets, *inodes;
	GArray *identities; /* a struct stat of each file, which holds if it is moved */
};

static uint64_t info_number(const char *info, const char *field, unsigned base)
{
	g_autofree char *text = proc_field(info, field);

	return text ? g_ascii_strtoull(text, NULL, base) : 0;
}

static void add_descriptor(struct inherited *inherited, int pid, int fd)
{
	g_autofree char *link = g_strdup_printf("fd/%d", fd), *path = proc_path(pid, link);
	g_autofree char *where = proc_descriptor_link(pid, fd);
	g_autofree char *fdinfo = g_strdup_printf("fdinfo/%d", fd), *info = proc_text(pid, fdinfo);
	struct stat file;

	if (!path || stat(where, &file) || !info)
		return;

	uint64_t flags = info_number(info, "flags", 8);
	if (flags & O_CLOEXEC && pid == getpid())
		return;

	g_hash_table_remove(inherited->other_terminals, path);

	bool new_socket = S_ISSOCK(file.st_mode) &&
			  g_hash_table_add(inherited->sockets, GSIZE_TO_POINTER(file.st_ino));
	bool writable_file = *path && flags & O_ACCMODE && !effects_lists_path("outlets", path) &&
			     !inherited_is_stream(inherited, path);
	if (fd <= STDERR_FILENO && writable_file)
		g_hash_table_add(inherited->streams, g_steal_pointer(&path));
	if (fd <= STDERR_FILENO || !(new_socket || writable_file))
		return;
	/* On a stacked file system the kernel's own number is not the one that stat() gives. */
	g_hash_table_add(inherited->inodes, GSIZE_TO_POINTER(file.st_ino));
	g_hash_table_add(inherited->inodes,
			 GSIZE_TO_POINTER(info_number(info, "ino", 10) ?: file.st_ino));
	if (!*path)
		return;
	g_hash_table_add(inherited->files, g_steal_pointer(&path));
	g_array_append_val(inherited->identities, file);
}

static void add_mappings(struct inherited *inherited, int pid)
{
	g_autofree char *maps = proc_text(pid, "maps");
	g_auto(GStrv) lines = g_strsplit(maps ?: "", "\n", -1);

	for (char **line = lines; *line; line++) {
		const char *path = strchr(*line, '/');

		if (path && !fnmatch("?w?s *", strchr(*line, ' ') + 1, 0) &&
		    !g_str_has_suffix(path, " (deleted)"))
			g_hash_table_insert(inherited->mapped, g_strdup(path),
					    GINT_TO_POINTER(pid));
	}
}

/* A terminal's number soon goes to a new one, so this tells them apart. NULL if it is gone. */
static void *made_at(const char *path)
{
	struct stat file;

	return stat(path, &file) ? NULL : GSIZE_TO_POINTER(file.st_ctim.tv_nsec + 1);
}

static void list_terminals(GHashTable *terminals)
{
	g_autoptr(GDir) folder = g_dir_open("/dev/pts", 0, NULL);

	for (const char *name; folder && (name = g_dir_read_name(folder));) {
		char *path = g_build_filename("/dev/pts", name, NULL);

		if (g_ascii_isdigit(*name))
			g_hash_table_insert(terminals, path, made_at(path));
		else
			g_free(path);
	}
}

struct inherited *inherited_new(int owner, struct sink *sink)
{
	struct inherited *inherited = g_new(struct inherited, 1);
	g_autoptr(GArray) family = owner && owner != getpid() ? proc_family(owner) : NULL;

	*inherited = (struct inherited){
		.streams = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.mapped = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.other_terminals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.sockets = g_hash_table_new(NULL, NULL),
		.inodes = g_hash_table_new(NULL, NULL),
		.identities = g_array_new(false, false, sizeof(struct stat)),
	};
	if (owner)
		list_terminals(inherited->other_terminals);
	for (unsigned i = 0; owner && i < (family ? family->len : 1); i++) {
		int pid = family ? g_array_index(family, int, i) : owner;
		g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
		g_autoptr(GArray) fds = proc_ids(folder);

		if (family)
			add_mappings(inherited, pid);
		for (unsigned j = 0; j < fds->len; j++)
			add_descriptor(inherited, pid, g_array_index(fds, int, j));
	}
	if (g_hash_table_size(inherited->inodes))
		sink->followed = inherited->inodes;
	return inherited;
}

void inherited_free(struct inherited *inherited)
{
	g_hash_table_unref(inherited->streams);
	g_hash_table_unref(inherited->files);
	g_hash_table_unref(inherited->mapped);
	g_hash_table_unref(inherited->other_terminals);
	g_hash_table_unref(inherited->sockets);
	g_hash_table_unref(inherited->inodes);
	g_array_unref(inherited->identities);
	g_free(inherited);
}

bool inherited_is_stream(const struct inherited *inherited, const char *path)
{
	return g_hash_table_contains(inherited->streams, path);
}

static bool was_moved_to(const struct inherited *inherited, const char *path)
{
	struct stat now;

	if (stat(path, &now))
		return false;
	for (unsigned i = 0; i < inherited->identities->len; i++) {
		const struct stat *file = &g_array_index(inherited->identities, struct stat, i);

		if (file->st_dev == now.st_dev && file->st_ino == now.st_ino)
			return true;
	}
	return false;
}

bool inherited_has(const struct inherited *inherited, const struct event *event)
{
	const char *path = event->places->base ?: "";

	if (event->descriptor.inherited)
		return !effects_lists_path("outlets", path);
	return g_hash_table_contains(inherited->inodes,
				     GSIZE_TO_POINTER(event->descriptor.inode)) &&
	       (g_hash_table_contains(inherited->files, path) || was_moved_to(inherited, path));
}

GList *inherited_files(const struct inherited *inherited)
{
	return g_hash_table_get_keys(inherited->files);
}

GHashTable *inherited_mappings(const struct inherited *inherited)
{
	return inherited->mapped;
}

bool inherited_lacks_terminal(const struct inherited *inherited, const char *path)
{
	void *made = g_hash_table_lookup(inherited->other_terminals, path);

	return made && made == made_at(path);
}

bool inherited_any_socket(const struct inherited *inherited)
{
	return g_hash_table_size(inherited->sockets);
}

bool inherited_has_socket(const struct inherited *inherited, const struct event *event)
{
	return event->descriptor.kind == DESCRIPTOR_SOCKET &&
	       (event->descriptor.inherited ||
		g_hash_table_contains(inherited->sockets,
				      GSIZE_TO_POINTER(event->descriptor.inode)));
}
