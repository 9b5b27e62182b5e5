#include "kernel/files/package.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "kernel/files/unpack.h"

#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#define DEB_MAGIC "!<arch>\ndebian-binary"
#define RPM_MAGIC "\xed\xab\xee\xdb"
#define FURTHEST_RELEASE (16 << 20) /* so that other programs' packages are soon passed over */
#define LARGEST_CONTENTS (32ll << 30)

#define DEBUG "usr/lib/debug/"
#define MODULES "(?:usr/)?lib/modules/([0-9][^/]*)/"
#define VMLINUX "boot/vmlinux-\\1"

/* The first row that matches a name decides. Each pattern's first group is the release. */
static const struct place {
	const char *pattern;
	const char *kept_as; /* or NULL */
} places[] = {
	{ "^(?:" DEBUG ")?boot/vmlinux-([0-9][^/]*?)(?:\\.debug|\\.[gx]z)?$", VMLINUX },
	{ "^(?:" DEBUG ")?" MODULES "(?:build/)?vmlinux(?:\\.debug|\\.[gx]z)?$", VMLINUX },
	{ "^usr/src/debug/[^/]+/vmlinux()$", VMLINUX },
	{ "^" DEBUG MODULES ".*", NULL },
	{ "^boot/vmlinuz-([0-9][^/]*)$", "\\0" },
	{ "^boot/vmlinuz-()[^/]*$", "\\0" },
	{ "^boot/config-([0-9][^/]*)$", "\\0" },
	{ "^" MODULES "vmlinuz(?:[^/]*\\.efi)?$", "boot/vmlinuz-\\1" },
	{ "^" MODULES "(?:config|build/\\.config)$", "boot/config-\\1" },
	{ "^" MODULES "(?:build|source)(?:/.*)?$", NULL },
	{ "^" MODULES "(modules\\.[^/]*|.*\\.ko(?:\\.\\w+)?)$", "lib/modules/\\1/\\2" },
	{ "^" MODULES ".*", NULL },
};

struct reader {
	const char *path;
	int fd;
	struct archive *deb; /* holds @files, or is NULL */
	struct archive *files;
	GRegex *patterns[G_N_ELEMENTS(places)];
	int status;

	/* Of the entry that it is at. */
	struct archive_entry *entry;
	char *release; /* or NULL */
	char *kept_as; /* NULL unless it is a file that we keep */
};
typedef struct reader Reader;

static void reader_free(struct reader *reader)
{
	archive_read_free(reader->files);
	archive_read_free(reader->deb);
	close_fd(&reader->fd);
	for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
		g_regex_unref(reader->patterns[i]);
	g_free(reader->release);
	g_free(reader->kept_as);
	g_free(reader);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

static bool starts_with(int fd, const char *magic)
{
	char start[sizeof(DEB_MAGIC)] = "";

	return pread(fd, start, strlen(magic), 0) > 0 && g_str_equal(start, magic);
}

static la_ssize_t read_member(struct archive *files, void *deb, const void **block)
{
	la_int64_t offset;
	size_t size;
	int status = archive_read_data_block(deb, block, &size, &offset);

	if (status == ARCHIVE_OK || status == ARCHIVE_EOF)
		return status == ARCHIVE_OK ? (la_ssize_t)size : 0;
	archive_copy_error(files, deb);
	return -1;
}

static bool open_deb(struct reader *reader)
{
	struct archive_entry *member;

	reader->deb = unpack_reader(archive_read_support_format_ar);
	if (!unpack_reader_open(reader->deb, reader->fd))
		return false;
	while (archive_read_next_header(reader->deb, &member) == ARCHIVE_OK)
		if (g_str_has_prefix(archive_entry_pathname(member) ?: "", "data.tar"))
			return archive_read_open(reader->files, reader->deb, NULL, read_member,
						 NULL) == ARCHIVE_OK;
	return false;
}

static struct reader *reader_open(const char *path, GError **err)
{
	g_autoptr(Reader) reader = g_new0(struct reader, 1);

	for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
		reader->patterns[i] = g_regex_new(places[i].pattern, G_REGEX_RAW, 0, NULL);
	reader->path = path;
	if ((reader->fd = unpack_open(path, err)) < 0)
		return NULL;
	reader->files =
		unpack_reader(starts_with(reader->fd, RPM_MAGIC) ? archive_read_support_format_cpio
								 : archive_read_support_format_tar);
	if (starts_with(reader->fd, DEB_MAGIC) ? open_deb(reader)
					       : unpack_reader_open(reader->files, reader->fd))
		return g_steal_pointer(&reader);
	unpack_failed(reader->files, path, err);
	return NULL;
}

static void find_place(struct reader *reader, const char *name, bool is_file)
{
	for (size_t i = 0; i < G_N_ELEMENTS(places) && !reader->release; i++) {
		g_autoptr(GMatchInfo) match = NULL;

		if (!g_regex_match(reader->patterns[i], name, 0, &match))
			continue;
		reader->release = g_match_info_fetch(match, 1);
		if (is_file && places[i].kept_as)
			reader->kept_as =
				g_match_info_expand_references(match, places[i].kept_as, NULL);
	}
}

/* Of several hard links, one has the data: the first in a tar file, and the last in an .rpm. */
static bool is_bare_link(struct archive_entry *entry)
{
	return !archive_entry_size(entry) &&
	       (archive_entry_hardlink(entry) ||
		(archive_entry_filetype(entry) == AE_IFREG && archive_entry_nlink(entry) > 1));
}

static bool has_data_of(struct archive_entry *entry, struct archive_entry *link)
{
	if (archive_entry_nlink(link) > 1)
		return archive_entry_size(entry) &&
		       archive_entry_ino64(entry) == archive_entry_ino64(link);
	return !g_strcmp0(archive_entry_pathname(entry), archive_entry_hardlink(link));
}

/* Only regular files are kept, so no link can lead a later one out of the folder. */
static bool reader_next(struct reader *reader)
{
	g_clear_pointer(&reader->release, g_free);
	g_clear_pointer(&reader->kept_as, g_free);
	/* A name that the locale cannot show gives a warning. */
	reader->status = archive_read_next_header(reader->files, &reader->entry);
	if (reader->status != ARCHIVE_OK && reader->status != ARCHIVE_WARN)
		return false;

	const char *name = archive_entry_pathname(reader->entry) ?: "";
	bool has_data = archive_entry_filetype(reader->entry) == AE_IFREG &&
			archive_entry_size(reader->entry);
	bool is_file = (has_data || is_bare_link(reader->entry)) && !strstr(name, "..");

	name += strspn(name, "./");
	find_place(reader, name, is_file);
	/* A tar file often has everything in one folder. */
	if (strchr(name, '/'))
		find_place(reader, strchr(name, '/') + 1, is_file);
	return true;
}

static bool reader_ended_well(const struct reader *reader, GError **err)
{
	return reader->status == ARCHIVE_EOF || unpack_failed(reader->files, reader->path, err);
}

static bool reader_unpack(const struct reader *reader, int fd, GError **err)
{
	if (!is_bare_link(reader->entry))
		return unpack_entry(reader->files, reader->path, fd, err);
	g_autoptr(Reader) again = reader_open(reader->path, err);

	if (!again)
		return false;
	while (reader_next(again))
		if (has_data_of(again->entry, reader->entry))
			return unpack_entry(again->files, again->path, fd, err);
	/* They are links to an empty file. */
	return reader_ended_well(again, err);
}

static bool is_at_vmlinux(const struct reader *reader)
{
	return reader->kept_as && g_str_has_prefix(reader->kept_as, "boot/vmlinux-");
}

bool package_is(const char *path)
{
	autoclose int fd = unpack_open(path, NULL);

	if (fd < 0)
		return false;
	if (starts_with(fd, DEB_MAGIC) || starts_with(fd, RPM_MAGIC))
		return true;
	g_autoptr(Reader) reader = reader_open(path, NULL);
	/* A tar file that is cut short may not get as far as its first name. */
	return (reader && reader_next(reader)) ||
	       g_regex_match_simple("\\.tar(\\.\\w+)?$", path, G_REGEX_RAW, 0);
}

char *package_release(const char *path, GError **err)
{
	g_autoptr(Reader) reader = reader_open(path, err);

	if (!reader)
		return NULL;
	for (bool is_of_kernel = false; reader_next(reader);) {
		is_of_kernel |= is_at_vmlinux(reader);
		if (reader->release && *reader->release)
			return g_steal_pointer(&reader->release);
		if (!reader->release && !is_of_kernel &&
		    archive_filter_bytes(reader->files, 0) + archive_entry_size(reader->entry) >
			    FURTHEST_RELEASE)
			return g_strdup("");
	}
	return reader_ended_well(reader, err) ? g_strdup("") : NULL;
}

static bool keep_entry(const struct reader *reader, const char *folder, GError **err)
{
	/* In the debug package of `make pacman-pkg`, only a link to the vmlinux has the release. */
	g_autofree char *release = is_at_vmlinux(reader) && !*reader->release
					   ? package_release(reader->path, NULL)
					   : NULL;
	g_autofree char *path = g_strconcat(folder, "/", reader->kept_as, release, NULL);
	g_autofree char *parent = g_path_get_dirname(path);
	/* A campaign knows modules by their times, and must still after the cache is cleaned. */
	struct timespec times[] = { { .tv_nsec = UTIME_OMIT },
				    { .tv_sec = archive_entry_mtime(reader->entry) } };

	g_mkdir_with_parents(parent, 0777);
	autoclose int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (fd < 0)
		return errno == EEXIST || fail(err, FAILURE_CANNOT_RUN, "cannot write %s: %s", path,
					       g_strerror(errno));
	if (!reader_unpack(reader, fd, err))
		return false;
	futimens(fd, times);
	return true;
}

bool package_extract(const char *path, const char *folder, GError **err)
{
	g_autoptr(Reader) reader = reader_open(path, err);

	if (!reader)
		return false;
	while (reader_next(reader)) {
		if (archive_filter_bytes(reader->files, 0) > LARGEST_CONTENTS)
			return fail(err, FAILURE_INPUT, "%s: unpacks to over 32 GiB", path);
		if (reader->kept_as && !keep_entry(reader, folder, err))
			return false;
		/* The rest of a debug package is gigabytes that we do not keep. */
		if (is_at_vmlinux(reader) && strstr(archive_entry_pathname(reader->entry), DEBUG))
			return true;
	}
	return reader_ended_well(reader, err);
}

bool package_extract_vmlinux(const char *path, int fd, GError **err)
{
	g_autoptr(Reader) reader = reader_open(path, err);

	if (!reader)
		return false;
	while (reader_next(reader))
		if (is_at_vmlinux(reader))
			return reader_unpack(reader, fd, err);
	return reader_ended_well(reader, err) &&
	       fail(err, FAILURE_INPUT,
		    "%s holds no vmlinux; give the kernel's -dbg, -dbgsym or -debuginfo package",
		    path);
}
