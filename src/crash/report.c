#include "crash/report.h"

#include <string.h>

#define LONGEST_REPORT (256 << 10)
#define LONGEST_TITLE 160

/*
 * A pattern matches from the start of a line, so that text which a program put inside some other
 * message, such as its own name, is no report. Of the rows that match the earliest line, the
 * first decides. The function at fault is added to the title.
 */
static const struct kind {
	const char *pattern, *title;
} kinds[] = {
	{ "BUG: KASAN: ([\\w-]+) .*\\n(Read|Write) of", "KASAN: \\1 \\2" },
	{ "BUG: KASAN: ([\\w-]+)", "KASAN: \\1" },
	{ "BUG: KFENCE: (.+?) in ", "KFENCE: \\1" },
	{ "BUG: kernel NULL pointer dereference", "NULL pointer dereference" },
	{ "BUG: unable to handle ", "bad page fault" },
	{ "BUG: \\w+ stack guard page was hit", "stack overflow" },
	{ "BUG: ([a-zA-Z][a-zA-Z -]*[a-zA-Z])", "BUG: \\1" },
	{ "kernel BUG at ", "BUG" },
	{ "(?:Oops: )?general protection fault", "general protection fault" },
	{ "Oops: ([a-zA-Z][a-zA-Z ]+): [0-9a-f]{4} \\[#", "\\1" },
	{ "(?:Oops: |[a-z ]+: )[0-9a-f]{4} \\[#\\d+\\]", "oops" },
	{ "UBSAN: ([\\w-]+) in ", "UBSAN: \\1" },
	{ "refcount_t: .*\\nWARNING: ", "refcount bug" },
	{ "WARNING: (?:CPU: \\d+ |.* CPU#\\d+: )", "WARNING" },
	{ "WARNING: (possible [\\w -]+ detected|inconsistent lock state|suspicious RCU usage)",
	  "WARNING: \\1" },
	{ "Kernel panic - not syncing: ", "panic" },
};

/* Code that notices or prints a fault, and is not its cause. */
#define BYSTANDERS                                                                                 \
	"_*(dump_stack\\w*|show_stack|v?panic|check_panic_on_warn|warn\\w*|report_bug|handle_bug|" \
	"(asm_)?exc_\\w+|die\\w*|oops_end|print_(report|address_description)|\\w*kasan_\\w+|"      \
	"asan_\\w+|check_(slab|page)_allocation|ubsan_\\w+|kfence_\\w+|refcount_\\w+|"             \
	"might_(sleep|resched|fault)|mem(cpy|set|move|cmp)(_\\w+)?|strn?(len|cpy|cmp)|kv?free|"    \
	"kmem_cache_free|list_(add|del_entry)_valid\\w*|copy_(from|to)_user|fortify_\\w+)"

/* A frame that the unwinder is sure of has no question mark. */
#define FRAME "^(?:RIP: 0010:| +)(?!(?:" BYSTANDERS ")[.+])([A-Za-z_]\\w*)[\\w.]*\\+0x[0-9a-f]+/0x"

static GRegex *compile(const char *pattern)
{
	return g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
}

static char *without_timestamps(const char *console)
{
	g_autoptr(GRegex) stamp = compile("^\\[ *\\d+\\.\\d+\\](\\[ *[CT]\\d+\\])? ?|\\r");

	return g_regex_replace_literal(stamp, console, -1, 0, "", 0, NULL);
}

/* Returns the title's first part, and sets @start; or returns NULL. */
static char *find_kind(const char *text, int *start)
{
	char *title = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		g_autofree char *pattern = g_strconcat("^", kinds[i].pattern, NULL);
		g_autoptr(GRegex) regex = compile(pattern);
		g_autoptr(GMatchInfo) match = NULL;
		int at;

		if (!g_regex_match(regex, text, 0, &match) ||
		    !g_match_info_fetch_pos(match, 0, &at, NULL) || (title && at >= *start))
			continue;
		g_free(title);
		title = g_match_info_expand_references(match, kinds[i].title, NULL);
		*start = at;
	}
	return title;
}

bool report_starts_in(const char *lines)
{
	g_autoptr(Report) report = report_find(lines);

	return report;
}

struct report *report_find(const char *console)
{
	g_autofree char *text = without_timestamps(console);
	int start = 0;
	g_autofree char *kind = text ? find_kind(text, &start) : NULL;

	if (!kind)
		return NULL;
	struct report *report = g_new0(struct report, 1);
	report->text = g_utf8_make_valid(text + start, strnlen(text + start, LONGEST_REPORT));

	g_autoptr(GRegex) frame = compile(FRAME);
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *function =
		g_regex_match(frame, report->text, 0, &match)
			? g_match_info_fetch(match, g_regex_get_capture_count(frame))
			: NULL;
	g_autofree char *title =
		function ? g_strconcat(kind, " in ", function, NULL) : g_strdup(kind);
	report->title = g_utf8_make_valid(title, strnlen(title, LONGEST_TITLE));
	report->kind = g_steal_pointer(&kind);

	const char *end = strstr(report->text, "</TASK>");
	ssize_t length = end ? end - report->text : -1;
	report->in_call = g_strstr_len(report->text, length, " do_syscall_64+") &&
			  !g_strstr_len(report->text, length, "<IRQ>");
	return report;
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
