#include "report/text/steering.h"

#include "base/text/plural.h"
#include "report/text/figures.h"

#include <string.h>

char *describe_focus(const struct focus_count *focus)
{
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%s of %s function%s reached, %s", figure_count(focus->reached).text,
			figure_count(focus->functions->len).text, plural(focus->functions->len),
			figure_count(focus->blocks).text);
	if (focus->has_points)
		g_string_append_printf(text, " of %s", figure_count(focus->points).text);
	g_string_append_printf(text, " block%s",
			       plural(focus->has_points ? focus->points : focus->blocks));
	return g_string_free(text, false);
}

char *describe_unreached(const struct focus_count *focus, size_t most, const char *separator)
{
	size_t all = focus->functions->len - focus->reached, named = 0;
	GString *text = g_string_new(NULL);

	for (size_t i = 0; named < MIN(most, all); i++) {
		const struct focus_function *function =
			&g_array_index(focus->functions, struct focus_function, i);

		if (function->blocks)
			continue;
		g_string_append_printf(text, "%s%s", named++ ? separator : "", function->name);
		if (function->module)
			g_string_append_printf(text, " [%s]", function->module);
		if (function->was_seen)
			g_string_append(text, " (ran only outside the corpus)");
	}
	if (named < all)
		g_string_append_printf(text, "%sand %s more", separator,
				       figure_count(all - named).text);
	return g_string_free(text, !all);
}

char *describe_watched_function(const struct watch_count *watch)
{
	return g_strndup(watch->text, strcspn(watch->text, ":"));
}

char *describe_watch_size(const struct watch_count *watch)
{
	return g_strdup_printf("%s state%s, %s step%s", figure_count(watch->states).text,
			       plural(watch->states), figure_count(watch->steps).text,
			       plural(watch->steps));
}

char *describe_capped_watches(const GArray *watches)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < watches->len; i++) {
		const struct watch_count *watch = &g_array_index(watches, struct watch_count, i);
		g_autofree char *function = describe_watched_function(watch);

		if (watch->caps)
			g_string_append_printf(text, "%s%s", text->len ? ", " : "", function);
	}
	return g_string_free(text, !text->len);
}
