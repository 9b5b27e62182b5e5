/* Programs in syzkaller's text form. Printing and then parsing gives the same program. */
#pragma once
#include "prog/prog.h"

/* In a file of several programs, a comment line "# program N" starts each. */
#define PROG_SEPARATOR "# program"

#define PROG_MAX_TEXT_MIB 16

/* Appends one line for each call. */
void prog_print(const struct prog *prog, GString *out);

/* One program. On failure, sets FAILURE_INPUT with a message that starts "line:column: ". */
struct prog *prog_parse(const struct catalog *catalog, const char *text, GError **err);

/*
 * The programs of a text, at least one, in an array that frees them. The line of each one's first
 * call is appended to @first_lines, as an unsigned, unless that is NULL.
 */
GPtrArray *prog_parse_all(const struct catalog *catalog, const char *text, GArray *first_lines,
			  GError **err);

/* The same for a file. Errors name it. */
GPtrArray *prog_read_file(const struct catalog *catalog, const char *path, GError **err);
