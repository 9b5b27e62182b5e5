#include "crash/logline.h"

#include "base/textfile.h"
#include "crash/pattern.h"

#include <string.h>
#include <syslog.h>

#define NO_BREAK_SPACE "\xc2\xa0" /* in a log that was copied from a web page */

#define CLOCK "\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?"
#define DAY "\\d{4}-\\d\\d-\\d\\d[T ]"
#define ZONE "(?:Z|[+-]\\d\\d:?\\d\\d| [A-Z]{3,4}(?= ))?"
#define SYSLOG_DATE                                                                                \
	"(?:\\S{3,6} [ \\d]?\\d " CLOCK "|(?:\\w{3} )?" DAY CLOCK ZONE "|\\d{10}\\.\\d{6})"
/* Only dmesg has the comma, so what follows it is no host's name. */
#define ISO_DATE DAY CLOCK "(?:,\\d+)?" ZONE
#define UPTIME "\\[ *\\+?\\d+\\.\\d+(?: < *\\d+\\.\\d+>)?\\]"
#define DMESG_DATE "\\[(?:[^][]{0,24}" CLOCK "[^][]{0,24}|\\w{3} ?\\d\\d? \\d\\d:\\d\\d)\\]"

/* clang-format off */
static struct pattern prefix = PATTERN(
	"(?:> )*"						/* quoted in a mail */
	"(?:(?:" SYSLOG_DATE "|" UPTIME ") "			/* syslog, journalctl */
	"(?:\\S+ ){1,2}?kernel:(?: |$)"
	"|(?<program>" SYSLOG_DATE " [\\w.-]+ [a-z(][^ :]*: ))?"
	"(?:<(?<priority>\\d+)>"				/* dmesg -r */
	"|(?<facility>[a-z]+) *:[a-z]+ *: (?=\\[))?"		/* dmesg -x */
	"(?:(?:" UPTIME "|" DMESG_DATE "|" ISO_DATE ")(?: ?(?=\\[ *[CT]\\d+\\])| |$)?)*"
	"(?:\\[ *(?<caller>[CT]\\d+)\\] ?)?");
/* clang-format on */

/* The length of the terminal's control sequence at @at, such as a colour; or 0. */
static size_t sequence_length(const char *at, const char *end)
{
	const char *last = at + 2;

	if (end - at < 3 || at[0] != '\033' || at[1] != '[')
		return 0;
	while (last < end && *last >= '0' && *last <= '?')
		last++;
	return last < end && g_ascii_isalpha(*last) ? last + 1 - at : 0;
}

static void copy_text(const char *at, const char *end, char *buffer)
{
	size_t length = 0;

	while (at < end && length < LOGLINE_LONGEST) {
		size_t skipped = *at && *at != '\r' ? sequence_length(at, end) : 1;

		if (skipped) {
			at += skipped;
		} else if (end - at > 1 && !memcmp(at, NO_BREAK_SPACE, 2)) {
			buffer[length++] = ' ';
			at += 2;
		} else {
			buffer[length++] = *at++;
		}
	}
	buffer[length] = '\0';
}

/* NULL if the group took no part. */
static const char *group_start(const GMatchInfo *match, const char *name)
{
	int start = -1;

	g_match_info_fetch_named_pos(match, name, &start, NULL);
	return start < 0 ? NULL : g_match_info_get_string(match) + start;
}

/* False if the prefix shows that the kernel did not write the line. */
static bool take_prefix(struct logline *line)
{
	g_autoptr(GMatchInfo) match = *line->text ? pattern_match(&prefix, line->text) : NULL;
	int length = 0;

	if (match)
		g_match_info_fetch_pos(match, 0, NULL, &length);
	line->caller = 0;
	line->is_bare = !length;
	if (!length)
		return true;

	const char *caller = group_start(match, "caller");
	const char *priority = group_start(match, "priority");
	const char *facility = group_start(match, "facility");

	line->text += length;
	if (caller)
		line->caller = g_ascii_strtoull(caller + 1, NULL, 10) * 2 + (*caller == 'T') + 1;
	return !group_start(match, "program") &&
	       (!priority || LOG_FAC(g_ascii_strtoull(priority, NULL, 10)) == LOG_KERN) &&
	       (!facility || g_str_has_prefix(facility, "kern"));
}

bool logline_next(const char **at, const char *end, struct logline *line)
{
	while (*at < end) {
		const char *newline = memchr(*at, '\n', end - *at);

		copy_text(*at, newline ?: end, line->buffer);
		*at = newline ? newline + 1 : end;
		line->text = line->buffer;
		if (g_str_has_prefix(line->text, BYTE_ORDER_MARK))
			line->text += strlen(BYTE_ORDER_MARK);
		if (take_prefix(line))
			return true;
	}
	return false;
}
