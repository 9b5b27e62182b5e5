/* Fixed regular expressions, each compiled once, by whichever thread first needs it. */
#pragma once
#include <glib.h>
#include <stdbool.h>

/* Declare it static. It matches bytes: a PATTERN() at the start of the text, a SEARCH() anywhere.
 */
struct pattern {
	const char *source;
	bool searches;
	GRegex *compiled;
};

/* clang-format off */
#define PATTERN(text) { .source = (text) }
#define SEARCH(text) { .source = (text), .searches = true }
/* clang-format on */

bool pattern_matches(struct pattern *pattern, const char *text);

/* NULL if it does not match. The caller frees the result, which borrows @text. */
GMatchInfo *pattern_match(struct pattern *pattern, const char *text);

/* A copy of the first group, or NULL if it does not match. */
char *pattern_group(struct pattern *pattern, const char *text);

/* Where the group starts in the text, or NULL if it took no part. */
const char *pattern_group_start(const GMatchInfo *match, int group);
const char *pattern_match_end(const GMatchInfo *match);

/* What follows the match in @text, or NULL if there is none. */
const char *pattern_skip(struct pattern *pattern, const char *text);

/* A copy of @text without the matches of a SEARCH(). */
char *pattern_remove(struct pattern *pattern, const char *text);
