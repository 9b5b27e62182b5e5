#include "crash/parse/logline.h"
#include "crash/parse/pattern.h"
#include "crash/saved/steps.h"

#define MOST_LAYERS 4

#define ANY_PREFIX ".{0,250}?(?<!['\"=])"
#define CLOCK "\\d\\d:\\d\\d:\\d\\d"
#define SYSLOG_TIME "(?:" CLOCK "|\\d{10}\\.\\d{6})[^ \\],]*+"
#define WORD " ++[^ ]++(?<!:)"
#define KERNEL_TAG "kernel(?:\\[0\\])?:(?: |$|(?=\\[))"
#define UPTIME "(?=(?:<\\d+>)?\\[ *\\d+\\.\\d{6}\\])"
#define SECONDS " *\\+?\\d+\\.\\d{6}"
#define DELTA "<" SECONDS "[ *]?>"

enum {
	TAG = 1,
	PROGRAM,
	FACILITY
};

/* The first mark in a line decides. What comes before it does not matter. */
/* clang-format off */
static struct pattern mark = PATTERN(ANY_PREFIX
	"(?=[\\[<]|\\d\\d[:\\d]|\\b[a-z]{3,8}+\\d? *+:[a-z])"	/* a quick test for all below */
	"(?:" UPTIME
	"|(" SYSLOG_TIME "(?:" WORD "){0,4}? " KERNEL_TAG		/* syslog, journalctl */
	"|" CLOCK "\\S* \\S+ kernel \\S+ \\S+ (?:-|\\[.*?\"\\])(?: |$))"	/* RFC 5424 */
	"|(" SYSLOG_TIME "(?:" WORD " [a-z(][^ :]*|(?:" WORD "){0,3}? [^ :]+\\[\\d+\\]): )"
	/* dmesg */
	"|\\b([a-z]+\\d?) *:(?:emerg|alert|crit|err|warn|notice|info|debug) *:(?: |$)"	/* -x */
	"|(?:\\[(?:[^][]{0,24}" CLOCK "[^][]{0,24}|\\w{3} ?\\d\\d? \\d\\d:\\d\\d"	/* -T, -e */
	"| *\\+\\d+\\.\\d{6}|(?:" SECONDS " )?" DELTA ")\\]"				/* -d */
	"|" CLOCK ",\\d{6}[+-]\\d\\d:?\\d\\d)(?: |$|(?=\\[)))");			/* iso */
/* clang-format on */

/*
 * `journalctl -o short-monotonic` has the kernel's form of time before every service's lines.
 * Returns the kernel's text, or NULL for a service's. @host is the last one seen, and a space.
 */
static const char *after_journal_tag(const char *text, GString *host)
{
	static struct pattern tag = PATTERN("([^ :]+ ){0,2}?" KERNEL_TAG);
	g_autoptr(GMatchInfo) match = strstr(text, "kernel") ? pattern_match(&tag, text) : NULL;

	if (!match)
		return host->len && g_str_has_prefix(text, host->str) ? NULL : text;
	g_autofree char *name = g_match_info_fetch(match, 1);

	g_string_assign(host, name ?: "");
	return pattern_match_end(match);
}

/* Returns the rest of the line, and sets @writer to a prefix if the marks tell who wrote it. */
static const char *after_marks(const char *text, const char **writer)
{
	static struct pattern uptime = PATTERN(ANY_PREFIX UPTIME);

	for (int i = 0; i < MOST_LAYERS && *text && !logline_prefix(text).has_time; i++) {
		g_autoptr(GMatchInfo) match = pattern_match(&mark, text);

		if (!match)
			break;
		const char *facility = pattern_group_start(match, FACILITY);
		bool is_program = pattern_group_start(match, PROGRAM);
		/* A service that logs the kernel's time is passing on a console. */
		const char *rest =
			is_program ? pattern_skip(&uptime, text) : pattern_match_end(match);

		if (!rest || (facility && !g_str_has_prefix(facility, "kern"))) {
			*writer = LOGLINE_OF_PROGRAM;
			break;
		}
		*writer = LOGLINE_OF_KERNEL;
		text = rest;
		if (pattern_group_start(match, TAG))
			break;
	}
	return text;
}

void prefix_undo_marked(GString *in, GString *out)
{
	g_autoptr(GString) host = g_string_new(NULL);
	char *at = in->str;

	for (const char *line; (line = line_take(&at));) {
		const char *writer = "", *rest = after_marks(line, &writer);
		size_t length = logline_prefix(rest).length;
		const char *text =
			*writer || length ? after_journal_tag(rest + length, host) : rest;

		if (!text)
			continue;
		g_string_append_len(g_string_append(out, writer), rest, length);
		line_put(out, text);
	}
}
