/* Finds source files in the DWARF by the paths that people give, and chooses their functions. */
#pragma once
#include "focus/code.h"

/* A source file as one compile unit has it. In a binary, equal paths are one pointer. */
struct files_use {
	struct code_binary *binary;
	int unit;
	const char *file, *path; /* as in struct source_line */
};

/* Whether @path has the suffix of a file that code is compiled from. */
bool files_is_source(const char *path);

/*
 * A new array of struct files_use for the one file that @typed means, which is empty if the build
 * has none. Fails if it could mean several.
 */
GArray *files_find(struct code *code, const char *typed, GError **err);

/* Why files_find() has found nothing, and the fix; the caller frees it. */
char *files_explain_absence(struct code *code, const char *typed);

/* The functions that hold code from @typed: a file, a folder, or a glob of files. */
bool files_choose(struct code *code, const char *typed, unsigned weight, GError **err);
