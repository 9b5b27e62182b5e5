#include "crash/parse/pattern.h"
#include "crash/saved/record.h"
#include "crash/saved/steps.h"

enum {
	PRIORITY = 1,
	FLAG,
	CALLER,
	FRAGMENT
};

/* "4,812,12345678,-,caller=T1;". Before it may be the release, or what a receiver adds. */
static struct pattern header = PATTERN("[^;]{0,200}?(?<!\\d)(\\d{1,4}),\\d+,\\d+,([-c+])"
				       "(?:,caller=(\\w+)|(,ncfrag=)\\d+/\\d+|,[^,;]*){0,9};");

static void unescape(GString *text)
{
	char *to = text->str;

	for (const char *at = text->str; *at; at++) {
		char byte = *at;

		if (*at == '\\' && at[1] == 'x' && g_ascii_isxdigit(at[2]) &&
		    g_ascii_isxdigit(at[3])) {
			byte = (char)(g_ascii_xdigit_value(at[2]) * 16 +
				      g_ascii_xdigit_value(at[3]));
			at += 3;
		}
		if (byte)
			*to++ = byte;
	}
	g_string_truncate(text, to - text->str);
}

static void flush(struct record *record, GString *out)
{
	if (record->message)
		unescape(record->message);
	record_flush(record, out);
}

/* Fragments have no newline of their own, so the header of the next may be anywhere in @text. */
static void add_fragments(GString *message, const char *text, const char *their_header)
{
	for (const char *next; (next = strstr(text, their_header));) {
		g_string_append_len(message, text, next - text);
		text = strchrnul(next, ';');
		text += !!*text;
	}
	g_string_append(message, text);
}

static void read_record(const GMatchInfo *match, struct record *record, GString *out)
{
	const char *start = pattern_group_start(match, PRIORITY), *text = pattern_match_end(match);
	const char *fragment = pattern_group_start(match, FRAGMENT);
	bool goes_on = fragment ? fragment[strlen(",ncfrag=")] != '0'
				: *pattern_group_start(match, FLAG) == '+';

	if (!goes_on || !record->message) {
		g_autofree char *caller = g_match_info_fetch(match, CALLER);

		flush(record, out);
		record->message = g_string_new(NULL);
		record_set(record, "pri", strlen("pri"), start);
		record_set(record, "caller", strlen("caller"), caller ?: "");
	}
	if (fragment) {
		g_autofree char *shared = g_strndup(start, fragment + strlen(",ncfrag=") - start);

		add_fragments(record->message, text, shared);
	} else {
		g_string_append(record->message, text);
	}
}

void kmsg_undo(GString *in, GString *out)
{
	static struct pattern any = SEARCH(",[-c+][,;]"), property = PATTERN(" [\\w.-]+=");
	struct record record = { 0 };
	char *at = in->str;

	if (!pattern_matches(&any, at)) {
		log_pass_on(in, out);
		return;
	}
	for (const char *line; (line = line_take(&at));) {
		g_autoptr(GMatchInfo) match =
			strchr(line, ';') ? pattern_match(&header, line) : NULL;

		if (match) {
			read_record(match, &record, out);
		} else if (!record.message || !pattern_matches(&property, line)) {
			flush(&record, out);
			line_put(out, line);
		}
	}
	flush(&record, out);
}
