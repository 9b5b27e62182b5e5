/* Programs in syzkaller's text form. Printing and then parsing gives the same program. */
#pragma once
#include "prog/core/prog.h"

/* In a file of several programs, a comment line "# program N" starts each. */
#define PROG_SEPARATOR "# program"

#define PROG_MAX_TEXT_MIB 16

/* Defaults let a short text stand for a large program, so a file's size alone bounds nothing. */
#define PROG_MAX_MEMORY_MIB 512

/* Programs that were passed over. Starts as all zeros. */
struct skipped {
	size_t count;
	GError *first; /* the caller's to free */
};

/* Appends one line for each call. */
void prog_print(const struct prog *prog, GString *out);

/* One program. On failure, sets FAILURE_INPUT with a message that starts "line:column: ". */
struct prog *prog_parse(const struct catalog *catalog, const char *text, GError **err);

/*
 * The programs of a text, at least one, in an array that frees them. The line of each one's first
 * call is appended to @first_lines, as an unsigned, unless that is NULL.
 *
 * With @skipped, a program with a call that the catalog lacks is counted there and is no error, so
 * none may be left. If the text @is_log, which nobody typed, so is a program with any other fault.
 */
GPtrArray *prog_parse_all(const struct catalog *catalog, const char *text, GArray *first_lines,
			  struct skipped *skipped, bool is_log, GError **err);
