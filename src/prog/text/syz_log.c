#include "prog/text/syz_log.h"

#include "base/textfile.h"
#include "prog/text/text.h"

#include <inttypes.h>
#include <string.h>

#define HEADER_WORDS "executing program"

/* After a time or the rest of a console's line, but not in a string or a comment. */
#define HEADER "^[^#\\n]*" HEADER_WORDS "( \\d+)?( \\([^()\\n]*\\))?:[ \\t\\r]*$"

/* Some of the kernel's lines start much like calls: "ntfs3(loop0):", "syz(12):", "syz_tun:". */
#define CALL                                                                                       \
	"^[ \\t]*(?!\\w+\\(\\w*\\):)(r\\d+ = "                                                     \
	"|syz_\\w+\\(|\\w+\\$|[a-z_]\\w*\\(([-\\d&@<)'\"]|r\\d|AUTO|nil))"

#define OPTIONS "^#\\{.*\\}\\s*$"
#define REPEATS "\\brepeat\"?:true"

/* Older logs say in a header or the options which call to fail. Both numbers count from 0. */
#define FAULT "(?:\\(|\\bfault\"?:true)"
#define FAULT_CALL "\\bfault[-_]?call\"?:(-?\\d{1,9})"
#define FAULT_NTH "\\bfault[-_]?nth\"?:(\\d{1,9})"

/* syzkaller's reproducer repeats for ever. */
#define REPEAT_COMMENT "# repeat: 60 s"

struct fault {
	int64_t calls_before; /* negative once there is none to come */
	int64_t nth;
};

static bool mentions(const char *line, const char *pattern)
{
	return g_regex_match_simple(pattern, line, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* The options leave out a number that is 0. */
static int64_t find_number(const char *line, const char *pattern)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *digits =
		g_regex_match(regex, line, 0, &match) ? g_match_info_fetch(match, 1) : NULL;

	return digits ? g_ascii_strtoll(digits, NULL, 10) : 0;
}

static struct fault read_fault(const char *line)
{
	if (!strcasestr(line, "fault") || !mentions(line, FAULT))
		return (struct fault){ .calls_before = -1 };
	return (struct fault){ find_number(line, FAULT_CALL), find_number(line, FAULT_NTH) + 1 };
}

static void append_call(const char *line, struct fault *fault, GString *out)
{
	g_string_append(out, line);
	if (fault->calls_before-- == 0)
		g_string_append_printf(out, " (fail_nth: %" PRId64 ")", fault->nth);
}

char *syz_log_read(const char *path, bool *is_log, GError **err)
{
	g_autofree char *text = textfile_read(path, PROG_MAX_TEXT_MIB << 20, err);

	*is_log = false;
	/* A folder may have thousands of plain programs. */
	if (!text || (!strstr(text, HEADER_WORDS) && !strstr(text, "#{")))
		return g_steal_pointer(&text);

	g_autoptr(GRegex) header = g_regex_new(HEADER, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GRegex) call = g_regex_new(CALL, G_REGEX_RAW, 0, NULL);
	g_autoptr(GRegex) options = g_regex_new(OPTIONS, G_REGEX_RAW, 0, NULL);
	struct fault fault = { .calls_before = -1 };
	GString *out = g_string_new(NULL);

	*is_log = g_regex_match(header, text, 0, NULL);
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		if (g_regex_match(header, line, 0, NULL)) {
			fault = read_fault(strstr(line, HEADER_WORDS));
			g_string_append(out, PROG_SEPARATOR);
		} else if (g_regex_match(options, line, 0, NULL)) {
			fault = read_fault(line);
			g_string_append(out, mentions(line, REPEATS) ? REPEAT_COMMENT : "");
		} else if (g_regex_match(call, line, 0, NULL)) {
			append_call(line, &fault, out);
		} else if (!*is_log) {
			g_string_append(out, line);
		}
		g_string_append(out, rest ? "\n" : "");
	}
	return g_string_free(out, false);
}
