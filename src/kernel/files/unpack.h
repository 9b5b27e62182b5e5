/* Files that may be compressed. Failures to read are FAILURE_INPUT, and name the file. */
#pragma once
#include <archive.h>
#include <glib.h>
#include <stdbool.h>

typedef struct archive Archive;

/* A descriptor to read a regular file by, or -1. */
int unpack_open(const char *path, GError **err);

/* The bytes of a regular file, mapped. If it is then cut short, to touch them raises SIGBUS. */
GBytes *unpack_map(const char *path, GError **err);

/* The same as a copy, which nothing that happens to the file can harm. */
GBytes *unpack_read(const char *path, GError **err);

/* The contents of a file that may be compressed. */
GBytes *unpack_file(const char *path, GError **err);

/* The same for @bytes, which came from @path. */
GBytes *unpack_bytes(GBytes *bytes, const char *path, GError **err);

/* The same, written to the empty file @fd. */
bool unpack_into(GBytes *bytes, int fd);

/* The same for the file @from, of which little is in memory at a time. */
bool unpack_stream(int from, const char *path, int fd, GError **err);

/* A reader of every kind of compression and of one format, for the caller to open and free. */
struct archive *unpack_reader(int (*support_format)(struct archive *));
bool unpack_reader_open(struct archive *archive, int fd);

/* Writes the entry that @archive is at to the empty file @fd. A full disk is FAILURE_CANNOT_RUN. */
bool unpack_entry(struct archive *archive, const char *path, int fd, GError **err);

/* Sets @err from the failure of @archive, and is false. */
bool unpack_failed(struct archive *archive, const char *path, GError **err);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)
