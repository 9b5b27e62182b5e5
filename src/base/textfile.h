/* Reads the text files that users bring. */
#pragma once
#include <glib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/*
 * The text of @path, without a UTF-8 byte order mark; the caller frees it. Fails with
 * FAILURE_INPUT, naming the path, if it cannot be read, is over @limit bytes, holds a NUL, or
 * ends its lines in CR alone.
 */
char *textfile_read(const char *path, size_t limit, GError **err);

/* Whatever bytes @fd has, under the same limit. @fd is what open() has just said for @path. */
GString *textfile_read_bytes(const char *path, int fd, size_t limit, GError **err);

/*
 * @path itself or, for a folder, the files in it whose names end in @suffix, sorted. Hidden
 * files are left out. Returns an array of paths that frees them.
 */
GPtrArray *textfile_list(const char *path, const char *suffix, GError **err);
