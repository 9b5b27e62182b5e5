#include "kernel/unpack.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "base/folder.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#define CHUNK 65536
#define LARGEST_FILE (1u << 30)
#define KEPT_FILES "^\\./(boot/(vmlinuz|config)-|(usr/)?lib/modules/)"

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

GBytes *unpack_map(const char *path, GError **err)
{
	autoclose int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		return fail_null(err, FAILURE_INPUT, "%s: %s", path, g_strerror(errno));
	if (!S_ISREG(status.st_mode) || status.st_size > 4ll * LARGEST_FILE)
		return fail_null(err, FAILURE_INPUT, "%s: not a regular file of under 4 GiB", path);
	g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, false, err);
	return file ? g_mapped_file_get_bytes(file) : NULL;
}

static void *damaged(struct archive *archive, const char *path, GError **err)
{
	const char *why = archive_error_string(archive);

	return fail_null(err, FAILURE_INPUT, "%s: damaged or cut short (%s); get it again", path,
			 why ? why : "it ends early");
}

/* The data of the entry that @archive is at. */
static GBytes *read_entry(struct archive *archive, const char *path, GError **err)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	uint8_t chunk[CHUNK];
	la_ssize_t got;

	while ((got = archive_read_data(archive, chunk, sizeof(chunk))) > 0) {
		if (bytes->len > LARGEST_FILE)
			return fail_null(err, FAILURE_INPUT, "%s: unpacks to over 1 GiB", path);
		g_byte_array_append(bytes, chunk, got);
	}
	return got ? damaged(archive, path, err)
		   : g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

static struct archive *open_bytes(GBytes *bytes, int (*support_format)(struct archive *))
{
	struct archive *archive = archive_read_new();

	archive_read_support_filter_all(archive);
	archive_read_support_format_empty(archive);
	support_format(archive);
	/* A failure shows at the first header. */
	archive_read_open_memory(archive, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
	return archive;
}

GBytes *unpack_bytes(GBytes *bytes, const char *path, GError **err)
{
	g_autoptr(Archive) archive = open_bytes(bytes, archive_read_support_format_raw);
	struct archive_entry *entry;

	if (archive_read_next_header(archive, &entry) != ARCHIVE_OK)
		return damaged(archive, path, err);
	return read_entry(archive, path, err);
}

GBytes *unpack_file(const char *path, GError **err)
{
	g_autoptr(GBytes) bytes = unpack_map(path, err);

	return bytes ? unpack_bytes(bytes, path, err) : NULL;
}

bool unpack_into(GBytes *bytes, int fd)
{
	g_autoptr(Archive) archive = open_bytes(bytes, archive_read_support_format_raw);
	struct archive_entry *entry;
	const void *block;
	la_int64_t offset = 0;
	size_t size;

	int status = archive_read_next_header(archive, &entry);
	while (status == ARCHIVE_OK && offset < LARGEST_FILE) {
		status = archive_read_data_block(archive, &block, &size, &offset);
		if (status == ARCHIVE_OK && pwrite(fd, block, size, offset) != (ssize_t)size)
			return false;
	}
	return status == ARCHIVE_EOF;
}

static GBytes *read_package_data(GBytes *package, const char *path, GError **err)
{
	g_autoptr(Archive) archive = open_bytes(package, archive_read_support_format_ar);
	struct archive_entry *entry;

	while (archive_read_next_header(archive, &entry) == ARCHIVE_OK)
		if (g_str_has_prefix(archive_entry_pathname(entry), "data.tar"))
			return read_entry(archive, path, err);
	return damaged(archive, path, err);
}

/* Only regular files are written, so no link can lead a later one out of @folder. */
static bool extract(GBytes *data, const char *path, const char *folder, GError **err)
{
	g_autoptr(Archive) archive = open_bytes(data, archive_read_support_format_tar);
	struct archive_entry *entry;
	int status;

	while ((status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK) {
		const char *name = archive_entry_pathname(entry);

		if (archive_entry_filetype(entry) != AE_IFREG || !name || strstr(name, "..") ||
		    !g_regex_match_simple(KEPT_FILES, name, G_REGEX_RAW, 0))
			continue;
		g_autoptr(GBytes) file = read_entry(archive, path, err);
		if (!file || !folder_write(folder, name, g_bytes_get_data(file, NULL),
					   g_bytes_get_size(file), err))
			return false;
	}
	return status == ARCHIVE_EOF || damaged(archive, path, err);
}

static char *find_image(const char *folder)
{
	g_autofree char *boot = g_build_filename(folder, "boot", NULL);
	g_autoptr(GDir) dir = g_dir_open(boot, 0, NULL);

	for (const char *name; dir && (name = g_dir_read_name(dir));)
		if (g_str_has_prefix(name, "vmlinuz-"))
			return g_build_filename(boot, name, NULL);
	return NULL;
}

char *unpack_package(const char *path, GError **err)
{
	g_autoptr(GBytes) package = unpack_map(path, err);

	if (!package)
		return NULL;
	g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, package);
	g_autofree char *parent = folder_in_cache("packages");
	g_autofree char *folder = g_strdup_printf("%s/%.16s", parent, digest);
	g_autofree char *image = find_image(folder);
	if (image)
		return g_steal_pointer(&image);

	g_autoptr(GBytes) data = read_package_data(package, path, err);
	g_autoptr(FolderDraft) draft = data ? folder_draft_new(parent, err) : NULL;
	if (!draft || !extract(data, path, draft, err))
		return NULL;
	if (!(image = find_image(draft)))
		return fail_null(err, FAILURE_INPUT,
				 "%s: holds no boot/vmlinuz-*; give the linux-image package that "
				 "has a version in its name",
				 path);
	return folder_draft_publish(draft, folder, err) ? find_image(folder) : NULL;
}
