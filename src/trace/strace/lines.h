/* Reads a file of any size by lines, in bounded memory. */
#pragma once
#include <glib.h>

#define LINES_LONGEST (4 << 20)

struct lines;
typedef struct lines Lines;

/* "-" is stdin. Failures are FAILURE_INPUT, and do not name the file. */
struct lines *lines_open(const char *path, GError **err);
void lines_close(struct lines *lines);

/*
 * The next line, without a byte order mark, colours or white space at its end. It may be changed,
 * and lasts until the next call. NULL at the end, or with @err set.
 */
char *lines_next(struct lines *lines, GError **err);

size_t lines_number(const struct lines *lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_close)
