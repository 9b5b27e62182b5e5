/*
 * The files of procfs, sysfs, cgroupfs and their like. They change with no new ctime, and get new
 * ones when nothing changes, so they are compared by what they hold.
 */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

/* A kind of file system. */
struct kernel_fs;

/* That of @path, which is not followed if it is a link. NULL if it is an ordinary one. */
const struct kernel_fs *kernel_fs_of(const char *path);

/* Whether @path holds no state: it counts, measures, or is a stream. */
bool kernel_file_moves(const struct kernel_fs *fs, const char *path);

/*
 * A fact, as in state.h, for the caller to free. It never waits, and reads nothing that a read
 * would alter. @named, if the user asked for this very file.
 */
char *kernel_file_describe(const struct kernel_fs *fs, const char *path, const struct stat *file,
			   bool named, GError **err);
