#include "report/text/crashes.h"

static const struct wording {
	const char *heading, *label;
} wordings[CRASH_LIST_COUNT] = {
	[CRASHES_OUTSIDE_MODULES] = { "Crashes with none of your modules' code in their stacks",
				      "outside your modules" },
	[CRASHES_ON_BASE] = { "Crashes that the base has too, which do not fail the run",
			      "on the base too" },
};

enum crash_list crash_list_of(const struct crash_count *crash)
{
	if (crash->on_base == ANSWER_YES)
		return CRASHES_ON_BASE;
	return crash->in_modules == ANSWER_NO ? CRASHES_OUTSIDE_MODULES : CRASHES_OWN;
}

const char *crash_list_heading(enum crash_list list)
{
	return wordings[list].heading;
}

const char *crash_list_label(enum crash_list list)
{
	return wordings[list].label;
}

char *describe_base_trial(const struct crash_count *crash)
{
	if (crash->on_base == ANSWER_NO)
		return g_strjoin("; ", "not on the base", crash->base_note, NULL);
	return crash->on_base == ANSWER_UNKNOWN && crash->base_note
		       ? g_strconcat("no verdict from the base: ", crash->base_note, NULL)
		       : NULL;
}
