#include "crash/parse/pattern.h"

static const GRegex *compiled(struct pattern *pattern)
{
	if (g_once_init_enter(&pattern->compiled)) {
		g_autoptr(GError) err = NULL;
		GRegex *regex = g_regex_new(pattern->source,
					    G_REGEX_RAW | G_REGEX_OPTIMIZE |
						    (pattern->searches ? 0 : G_REGEX_ANCHORED),
					    0, &err);

		g_assert_no_error(err);
		/* GLib may leave the JIT's work to the first match, and takes no lock for it. */
		g_regex_match(regex, "", 0, NULL);
		g_once_init_leave(&pattern->compiled, regex);
	}
	return pattern->compiled;
}

bool pattern_matches(struct pattern *pattern, const char *text)
{
	return g_regex_match(compiled(pattern), text, 0, NULL);
}

GMatchInfo *pattern_match(struct pattern *pattern, const char *text)
{
	g_autoptr(GMatchInfo) match = NULL;

	return g_regex_match(compiled(pattern), text, 0, &match) ? g_steal_pointer(&match) : NULL;
}

char *pattern_group(struct pattern *pattern, const char *text)
{
	g_autoptr(GMatchInfo) match = pattern_match(pattern, text);

	return match ? g_match_info_fetch(match, 1) : NULL;
}

const char *pattern_group_start(const GMatchInfo *match, int group)
{
	int start = -1;

	g_match_info_fetch_pos(match, group, &start, NULL);
	return start < 0 ? NULL : g_match_info_get_string(match) + start;
}

const char *pattern_match_end(const GMatchInfo *match)
{
	int end = 0;

	g_match_info_fetch_pos(match, 0, NULL, &end);
	return g_match_info_get_string(match) + end;
}

const char *pattern_skip(struct pattern *pattern, const char *text)
{
	g_autoptr(GMatchInfo) match = pattern_match(pattern, text);

	return match ? pattern_match_end(match) : NULL;
}

char *pattern_remove(struct pattern *pattern, const char *text)
{
	return g_regex_replace_literal(compiled(pattern), text, -1, 0, "", 0, NULL)
		       ?: g_strdup(text);
}
