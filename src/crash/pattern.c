#include "crash/pattern.h"

static const GRegex *compiled(struct pattern *pattern)
{
	if (g_once_init_enter(&pattern->compiled)) {
		g_autoptr(GError) err = NULL;
		GRegex *regex =
			g_regex_new(pattern->source, G_REGEX_RAW | G_REGEX_ANCHORED, 0, &err);

		g_assert_no_error(err);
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
