/* Compressed files and Debian packages. Failures to read are FAILURE_INPUT, and name the file. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* The bytes of a regular file, mapped. */
GBytes *unpack_map(const char *path, GError **err);

/* The contents of a file that may be compressed. */
GBytes *unpack_file(const char *path, GError **err);

/* The same for @bytes, which came from @path. */
GBytes *unpack_bytes(GBytes *bytes, const char *path, GError **err);

/* The same, written to @fd. */
bool unpack_into(GBytes *bytes, int fd);

/*
 * Unpacks the kernel, its config and its modules from a .deb into the cache, once, and returns
 * the path of the image; the caller frees it. Nothing is installed and no script is run.
 */
char *unpack_package(const char *path, GError **err);
