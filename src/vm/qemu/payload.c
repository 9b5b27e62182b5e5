#include "vm/qemu/payload.h"

#include "base/embedded.h"
#include "base/failure.h"

#include <archive.h>
#include <archive_entry.h>
#include <link.h>
#include <string.h>
#include <sys/sysmacros.h>

extern const struct embedded_file payload_embedded[];
#define AGENT (&payload_embedded[0])
#define PLUGINS (&payload_embedded[1])

static bool add_entry(struct archive *archive, const char *name, mode_t mode, dev_t device,
		      const struct embedded_file *file)
{
	struct archive_entry *entry = archive_entry_new();
	la_ssize_t size = file ? file->end - file->start : 0;

	archive_entry_set_pathname(entry, name);
	archive_entry_set_mode(entry, mode);
	archive_entry_set_nlink(entry, 1);
	archive_entry_set_rdev(entry, device);
	archive_entry_set_size(entry, size);
	bool added = archive_write_header(archive, entry) == ARCHIVE_OK &&
		     (!file || archive_write_data(archive, file->start, size) == size);
	archive_entry_free(entry);
	return added;
}

/* Adds one of our own shared objects, under its own path, if it is the loader or libc. */
static int add_if_libc(struct dl_phdr_info *object, G_GNUC_UNUSED size_t size, void *archive)
{
	const char *path = object->dlpi_name;
	g_autofree char *bytes = NULL;
	size_t length;

	if (!g_regex_match_simple("^/.*/(ld-linux|libc\\.so)[^/]*$", path, G_REGEX_RAW, 0) ||
	    !g_file_get_contents(path, &bytes, &length, NULL))
		return 0;
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		g_autofree char *folder = g_strndup(path, slash - path);

		if (!add_entry(archive, folder + 1, AE_IFDIR | 0755, 0, NULL))
			return -1;
	}
	struct embedded_file file = { .start = bytes, .end = bytes + length };
	return add_entry(archive, path + 1, AE_IFREG | 0755, 0, &file) ? 0 : -1;
}

struct region *payload_initramfs(GError **err)
{
	g_autoptr(Region) region = region_new(0, err);

	if (!region)
		return NULL;
	struct archive *archive = archive_write_new();
	/* Not compressed: a kernel need not have any particular decompressor. */
	bool written = archive_write_set_format_cpio_newc(archive) == ARCHIVE_OK &&
		       archive_write_open_fd(archive, region->fd) == ARCHIVE_OK &&
		       add_entry(archive, "dev", AE_IFDIR | 0755, 0, NULL) &&
		       add_entry(archive, "dev/console", AE_IFCHR | 0600, makedev(5, 1), NULL) &&
		       add_entry(archive, "init", AE_IFREG | 0755, 0, AGENT) &&
		       dl_iterate_phdr(add_if_libc, archive) == 0 &&
		       archive_write_close(archive) == ARCHIVE_OK;

	if (!written)
		g_set_error(err, FAILURE, FAILURE_CANNOT_RUN, "cannot write the initramfs: %s",
			    archive_error_string(archive));
	archive_write_free(archive);
	return written ? g_steal_pointer(&region) : NULL;
}

unsigned payload_build_count(void)
{
	unsigned count = 0;

	while (PLUGINS[count].name)
		count++;
	return count / PLUGIN_COUNT;
}

struct region *payload_plugin(enum plugin plugin, unsigned build, GError **err)
{
	const struct embedded_file *file = &PLUGINS[plugin * payload_build_count() + build];

	return region_new_with(file->start, file->end - file->start, err);
}
