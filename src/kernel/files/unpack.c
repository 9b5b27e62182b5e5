#include "kernel/files/unpack.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "base/textfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>

#define CHUNK 65536
#define BLOCK (1 << 20)
#define LARGEST_IN_MEMORY (1u << 30)
#define LARGEST_FILE (4ll << 30)

int unpack_open(const char *path, GError **err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		g_set_error(err, FAILURE, FAILURE_INPUT, "%s: %s", path, g_strerror(errno));
	else if (!S_ISREG(status.st_mode) || status.st_size > LARGEST_FILE)
		g_set_error(err, FAILURE, FAILURE_INPUT, "%s: not a regular file of under 4 GiB",
			    path);
	else
		return fd;
	close_fd(&fd);
	return -1;
}

GBytes *unpack_map(const char *path, GError **err)
{
	autoclose int fd = unpack_open(path, err);
	g_autoptr(GMappedFile) file = fd < 0 ? NULL : g_mapped_file_new_from_fd(fd, false, err);

	return file ? g_mapped_file_get_bytes(file) : NULL;
}

GBytes *unpack_read(const char *path, GError **err)
{
	autoclose int fd = unpack_open(path, err);
	GString *bytes = fd < 0 ? NULL : textfile_read_bytes(path, fd, LARGEST_IN_MEMORY, err);

	return bytes ? g_string_free_to_bytes(bytes) : NULL;
}

bool unpack_failed(struct archive *archive, const char *path, GError **err)
{
	return fail(err, FAILURE_INPUT, "%s: damaged or cut short (%s); get it again", path,
		    archive_error_string(archive) ?: "it ends early");
}

struct archive *unpack_reader(int (*support_format)(struct archive *))
{
	struct archive *archive = archive_read_new();

	archive_read_support_filter_all(archive);
	archive_read_support_format_empty(archive);
	support_format(archive);
	return archive;
}

bool unpack_reader_open(struct archive *archive, int fd)
{
	return archive_read_open_fd(archive, fd, BLOCK) == ARCHIVE_OK;
}

static bool open_bytes(struct archive *archive, GBytes *bytes)
{
	struct archive_entry *entry;

	return archive_read_open_memory(archive, g_bytes_get_data(bytes, NULL),
					g_bytes_get_size(bytes)) == ARCHIVE_OK &&
	       archive_read_next_header(archive, &entry) == ARCHIVE_OK;
}

GBytes *unpack_bytes(GBytes *bytes, const char *path, GError **err)
{
	g_autoptr(Archive) archive = unpack_reader(archive_read_support_format_raw);
	g_autoptr(GByteArray) contents = g_byte_array_new();
	bool is_open = open_bytes(archive, bytes);
	uint8_t chunk[CHUNK];
	la_ssize_t got = -1;

	while (is_open && (got = archive_read_data(archive, chunk, sizeof(chunk))) > 0) {
		if (contents->len > LARGEST_IN_MEMORY)
			return fail_null(err, FAILURE_INPUT, "%s: unpacks to over 1 GiB", path);
		g_byte_array_append(contents, chunk, got);
	}
	if (!got)
		return g_byte_array_free_to_bytes(g_steal_pointer(&contents));
	unpack_failed(archive, path, err);
	return NULL;
}

GBytes *unpack_file(const char *path, GError **err)
{
	g_autoptr(GBytes) bytes = unpack_read(path, err);

	return bytes ? unpack_bytes(bytes, path, err) : NULL;
}

bool unpack_entry(struct archive *archive, const char *path, int fd, GError **err)
{
	const void *block;
	la_int64_t offset;
	size_t size;
	int status;

	while ((status = archive_read_data_block(archive, &block, &size, &offset)) == ARCHIVE_OK) {
		if (offset > LARGEST_FILE)
			return fail(err, FAILURE_INPUT, "%s: unpacks to over 4 GiB", path);
		errno = ENOSPC; /* a short write sets none */
		if (pwrite(fd, block, size, offset) != (ssize_t)size)
			return fail(err, FAILURE_CANNOT_RUN, "cannot unpack %s: %s", path,
				    g_strerror(errno));
	}
	return status == ARCHIVE_EOF || unpack_failed(archive, path, err);
}

bool unpack_into(GBytes *bytes, int fd)
{
	g_autoptr(Archive) archive = unpack_reader(archive_read_support_format_raw);

	return open_bytes(archive, bytes) && unpack_entry(archive, "", fd, NULL);
}

bool unpack_stream(int from, const char *path, int fd, GError **err)
{
	g_autoptr(Archive) archive = unpack_reader(archive_read_support_format_raw);
	struct archive_entry *entry;

	if (lseek(from, 0, SEEK_SET) || !unpack_reader_open(archive, from) ||
	    archive_read_next_header(archive, &entry) != ARCHIVE_OK)
		return unpack_failed(archive, path, err);
	return unpack_entry(archive, path, fd, err);
}
