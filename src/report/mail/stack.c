#include "report/mail/stack.h"

#include "crash/parse/pattern.h"

#include <string.h>

/* As crash/symbolise.h writes them. */
#define FRAME                                                                                      \
	"([\\w.$]+)\\+0x[0-9a-f]+/0x[0-9a-f]+(?: \\[([\\w-]+)[^]]*\\])? (\\S+:\\d+)(?: "           \
	"\\(\\S+\\))?"                                                                             \
	"((?:\\n +inlined into \\S+ \\S+:\\d+)*)$"

static gboolean rewrite_frame(const GMatchInfo *match, GString *out, void *data G_GNUC_UNUSED)
{
	static struct pattern inlined = SEARCH("\\n +inlined into \\S+");
	g_auto(GStrv) groups = g_match_info_fetch_all(match);
	g_autofree char *outer = pattern_remove(&inlined, groups[4] ?: "");

	g_string_append_printf(out, "%s (%s%s)%s%s", groups[1], groups[3], outer,
			       *groups[2] ? " " : "", groups[2]);
	return false;
}

char *mail_stack_rewrite(const char *report)
{
	static struct pattern sure_frame = SEARCH("(?m)^ +[\\w.$]+\\+0x");
	static struct pattern doubtful_frame = SEARCH("(?m)^ +\\? \\S+\\+0x.*\\n");
	g_autoptr(GRegex) frame = g_regex_new(FRAME, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
	g_autofree char *sure = pattern_matches(&sure_frame, report)
					? pattern_remove(&doubtful_frame, report)
					: g_strdup(report);

	return g_regex_replace_eval(frame, sure, -1, 0, 0, rewrite_frame, NULL, NULL);
}

static char *find_group(const char *pattern, const char *text)
{
	g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_RAW, 0);

	return g_strv_length(parts) > 1 ? g_strdup(parts[1]) : NULL;
}

char *mail_stack_find_file(const char *rewritten, const char *title)
{
	const char *in = g_strrstr(title, " in ");
	g_autofree char *function = g_regex_escape_string(in ? in + strlen(" in ") : title, -1);
	g_autofree char *of_function =
		g_strdup_printf("\\b%s(?:\\.[\\w.]+)? \\((?:\\S+ )*?([^\\s:]+):\\d+\\)", function);

	return find_group(of_function, rewritten)
		       ?: find_group(
				  "(?:WARNING: .*?|BUG at |UBSAN: .* in )([\\w./-]+\\.[chS]):\\d",
				  rewritten);
}
