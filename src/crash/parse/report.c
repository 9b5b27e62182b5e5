#include "crash/parse/report.h"

#include <string.h>

/* The marked byte is after the breakpoint, which may be gone by now. Later lines are user code. */
bool report_is_lone_breakpoint(const struct report *report)
{
	const char *code = strstr(report->text, "\nCode: ");

	return g_str_equal(report->kind, "int3") && code &&
	       g_regex_match_simple("^.* (?!cc <cc)\\w\\w <", code + 1, 0, 0);
}

void report_free(struct report *report)
{
	if (!report)
		return;
	g_free(report->title);
	g_free(report->kind);
	g_free(report->text);
	g_free(report);
}
