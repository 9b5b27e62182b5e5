/*
 * What syzkaller writes around its programs: the logs of its manager and of syz-execprog, and the
 * line of options in a repro.syz.
 */
#pragma once
#include <glib.h>
#include <stdbool.h>

/*
 * The text of @path as a plain file of programs, in which each call keeps its line and column; the
 * caller frees it. Sets @is_log if "executing program" lines divide it; any other file loses no
 * line. Fails as textfile_read() does.
 */
char *syz_log_read(const char *path, bool *is_log, GError **err);
