/* The tokens of the text form. Spaces after a token are skipped; a line's end never is. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define SCANNER_MAX_NAME 255

struct scanner {
	const char *at, *line_start;
	unsigned line;
	GError **err;
	struct skipped *skipped; /* takes the error of an unknown call, unless it is NULL */
};

struct name {
	char text[SCANNER_MAX_NAME + 1]; /* letters, digits, _ and $ */
};

struct scanner scanner_start(const char *text, GError **err);

/* Whether only a comment, or nothing, is left of the line. */
bool scanner_at_line_end(const struct scanner *scanner);
void scanner_next_line(struct scanner *scanner);

bool scanner_at_name(const struct scanner *scanner);
bool scanner_at_number(const struct scanner *scanner);
bool scanner_at_bytes(const struct scanner *scanner);

/* These take the token if it is next. */
bool scanner_accept(struct scanner *scanner, char c);
bool scanner_accept_word(struct scanner *scanner, const char *word);

/* These set the error if it is not. */
bool scanner_expect(struct scanner *scanner, char c);
bool scanner_name(struct scanner *scanner, const char *what, struct name *name);
bool scanner_number(struct scanner *scanner, uint64_t most, uint64_t *value);
bool scanner_bytes(struct scanner *scanner, GString *bytes); /* 'text' or "hex" */

/* These set the error, for a position in the current line, and return false. */
bool scanner_fail(struct scanner *scanner, const char *where, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
bool scanner_unexpected(struct scanner *scanner, const char *expected);
