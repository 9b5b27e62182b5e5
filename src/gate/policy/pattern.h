/*
 * Patterns as users write them. Rules match by globs, so what a shell or a regular expression would
 * read is turned into globs, or else refused: a rule that could never match would always pass.
 * Every failure is a FAILURE_INPUT that says what to write.
 */
#pragma once
#include <glib.h>
#include <glob.h>
#include <stdbool.h>

/* ".*" and "?" mean one thing in a glob, and another in a regular expression. */
enum pattern_use {
	PATTERN_FORBIDS, /* so both meanings count */
	PATTERN_EXCUSES, /* so only the glob's does, and ".*" after a word may be nothing */
};

/* The globs that the words of a command stand for: one for each choice in {a,b}, (a|b) and (a)?. */
GStrv pattern_commands(const char *text, enum pattern_use use, GError **err);

/* The same, where a | or a comma parts choices too. */
GStrv pattern_words(const char *text, enum pattern_use use, GError **err);

/*
 * The paths and globs that @text stands for, where it is written in @file, or with "" on the
 * command line. As much of it as is the name of a file stays as it is.
 */
GStrv pattern_paths(const char *text, const char *file, enum pattern_use use, GError **err);

/* For glob(3): as much of @pattern as names a file is made plain. The caller frees it. */
char *pattern_as_glob(const char *pattern);

/*
 * Adds what glob(3) finds to @found, which starts as zeros. A name that is two stars stands for any
 * number of folders. False if a folder in which it might match cannot be read.
 */
bool pattern_find(const char *glob, glob_t *found);

/* Whether @path is @pattern, an absolute path or glob, or lies below it. */
bool pattern_covers(const char *pattern, const char *path);
bool pattern_any_covers(const GPtrArray *patterns, const char *path);

/* Whether what @pattern stands for may lie below @path. */
bool pattern_is_below(const char *pattern, const char *path);

/* The names and globs of systemd units. */
GStrv pattern_units(const char *text, GError **err);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(glob_t, globfree)
