/* Fixed regular expressions, each compiled once, by whichever thread first needs it. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Declare it static, with PATTERN(). It matches bytes, and only from the start of the text. */
struct pattern {
	const char *source;
	GRegex *compiled;
};

/* clang-format off */
#define PATTERN(text) { .source = (text) }
/* clang-format on */

bool pattern_matches(struct pattern *pattern, const char *text);

/* NULL if it does not match. The caller frees the result, which borrows @text. */
GMatchInfo *pattern_match(struct pattern *pattern, const char *text);

/* A copy of the first group, or NULL if it does not match. */
char *pattern_group(struct pattern *pattern, const char *text);
