#include "base/textfile.h"

#include "base/autoclose.h"
#include "base/failure.h"
#include "base/order.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

GString *textfile_read_bytes(const char *path, int fd, size_t limit, GError **err)
{
	g_autoptr(GString) text = g_string_new(NULL);
	char chunk[65536];
	ssize_t got = -1;

	/* Read in pieces: a pipe or a device has no size to check beforehand. */
	while (fd >= 0 && text->len <= limit && (got = read(fd, chunk, sizeof(chunk))) > 0)
		g_string_append_len(text, chunk, got);
	if (got < 0)
		return fail_null(err, FAILURE_INPUT, "%s: %s", path, g_strerror(errno));
	if (text->len > limit)
		return fail_null(err, FAILURE_INPUT, "%s: larger than the limit of %zu KiB", path,
				 limit / 1024);
	return g_steal_pointer(&text);
}

char *textfile_read(const char *path, size_t limit, GError **err)
{
	autoclose int fd = open(path, O_RDONLY | O_CLOEXEC);
	g_autoptr(GString) text = textfile_read_bytes(path, fd, limit, err);

	if (!text)
		return NULL;
	if (strlen(text->str) != text->len)
		return fail_null(err, FAILURE_INPUT,
				 "%s: holds NUL bytes, so it is binary or UTF-16; save it as UTF-8",
				 path);
	/* It would read as one line, and a comment at its start would hide all the rest. */
	if (strchr(text->str, '\r') && !strchr(text->str, '\n'))
		return fail_null(err, FAILURE_INPUT,
				 "%s: its lines end in CR alone; save it with LF or CRLF", path);
	if (g_str_has_prefix(text->str, BYTE_ORDER_MARK))
		g_string_erase(text, 0, strlen(BYTE_ORDER_MARK));
	return g_string_free(g_steal_pointer(&text), false);
}

GPtrArray *textfile_list(const char *path, const char *suffix, GError **err)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
		g_ptr_array_add(paths, g_strdup(path));
		return g_steal_pointer(&paths);
	}
	g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
	if (!dir)
		return fail_null(err, FAILURE_INPUT, "%s: %s", path, g_strerror(errno));
	for (const char *name; (name = g_dir_read_name(dir));) {
		g_autofree char *file = g_build_filename(path, name, NULL);

		if (name[0] != '.' && g_str_has_suffix(name, suffix) &&
		    g_file_test(file, G_FILE_TEST_IS_REGULAR))
			g_ptr_array_add(paths, g_steal_pointer(&file));
	}
	g_ptr_array_sort(paths, order_items);
	return g_steal_pointer(&paths);
}
