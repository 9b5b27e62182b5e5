#include "crash/parse/report.h"

#include "arch/arch.h"

#include <string.h>

/* Only the first "Code:" line counts: later ones show user code. */
bool report_is_lone_breakpoint(const struct report *report)
{
	const char *code = strstr(report->text, "\nCode: ");

	return g_str_equal(report->kind, arch_info.qemu.stray_breakpoint_kind) && code &&
	       g_regex_match_simple(arch_info.qemu.stray_breakpoint_code, code + 1, 0, 0);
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
