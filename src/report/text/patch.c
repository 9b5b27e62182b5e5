#include "report/text/patch.h"

#include "base/text/plural.h"
#include "report/text/figures.h"

char *describe_patch(const struct patch_coverage *patch)
{
	if (patch->problem)
		return g_strconcat("cannot tell which changed lines ran: ", patch->problem, NULL);
	g_autofree char *count =
		patch->lines
			? g_strdup_printf("%s of %s changed line%s with code ran",
					  figure_count(patch->reached).text,
					  figure_count(patch->lines).text, plural(patch->lines))
			: g_strdup("no changed line has code of its own");

	return g_strconcat(count,
			   patch->is_applied
				   ? ""
				   : "; the patch is not applied, so the lines are those that it "
				     "would replace",
			   NULL);
}

char *describe_spans(const struct patched_file *file, enum reach reach, size_t most)
{
	GString *text = g_string_new(NULL);
	size_t count = 0;

	for (size_t i = 0; i < file->spans->len; i++) {
		const struct patched_span *span =
			&g_array_index(file->spans, struct patched_span, i);

		if (span->reach != reach || count++ >= most)
			continue;
		g_string_append_printf(text, "%s%u", text->len ? ", " : "", span->first);
		if (span->last != span->first)
			g_string_append_printf(text, "-%u", span->last);
	}
	if (count > most)
		g_string_append_printf(text, ", and %s more", figure_count(count - most).text);
	return g_string_free(text, !count);
}

const char *describe_reach(enum reach reach)
{
	return reach == REACH_RAN ? "ran" : reach == REACH_MISSED ? "not reached" : "cannot tell";
}
