#include "base/textfile.h"
#include "crash/saved/steps.h"

#include <stdbool.h>

#define ESCAPE "\033"
#define BLANK_LINES "\n\n\n\n"
#define WIDEST_GAP 8 /* columns */

/* How `cat -v` and rsyslog spell control characters, and what editors and web pages add. */
static const struct spelling {
	const char *written, *meant;
} spellings[] = {
	{ "^[[", ESCAPE "[" },   { "#033[", ESCAPE "[" }, { "^M\n", "\n" },    { "#015", "\r" },
	{ "#012", "\n" },        { "#011", "\t" },        { "\xc2\xa0", " " }, { "\xff\xfe", "" },
	{ BYTE_ORDER_MARK, "" }, { "\xfe\xff", "" },
};
#define FIRST_BYTES "^#\xc2\xef\xfe\xff"

/* UTF-16 has a NUL beside each ASCII character, and a serial line sends them as padding. */
static void respell(GString *text)
{
	char *to = text->str;

	for (char *at = text->str, *end = at + text->len; at < end;) {
		size_t plain = strcspn(at, FIRST_BYTES);
		const struct spelling *found = NULL;

		to = (char *)memmove(to, at, plain) + plain;
		at += plain;
		for (size_t i = 0; *at && !found && i < G_N_ELEMENTS(spellings); i++)
			if (!strncmp(at, spellings[i].written, strlen(spellings[i].written)))
				found = &spellings[i];
		if (found)
			to = mempcpy(to, found->meant, strlen(found->meant));
		else if (*at)
			*to++ = *at;
		at += found ? strlen(found->written) : 1;
	}
	g_string_truncate(text, to - text->str);
}

static bool is_in_line(const GString *out)
{
	return out->len && out->str[out->len - 1] != '\n';
}

/* No report has many blank lines in a row, and each would cost every later step some time. */
static void append_lines(GString *out, const char *at, size_t length)
{
	const char *end = at + length;

	for (const char *run; (run = memmem(at, end - at, BLANK_LINES, strlen(BLANK_LINES)));) {
		g_string_append_len(out, at, run + strlen(BLANK_LINES) - at);
		at = run + strspn(run, "\n");
	}
	g_string_append_len(out, at, end - at);
}

static const char *skip_range(const char *at, char first, char last)
{
	while (*at >= first && *at <= last)
		at++;
	return at;
}

/* Acts on the sequence that follows an escape character, as ECMA-48 has it. Returns its end. */
static const char *follow_sequence(const char *at, GString *out)
{
	if (*at == ']') {
		const char *end = at + strcspn(at, "\a\n" ESCAPE);

		return end + (*end == '\a');
	}
	const char *last = skip_range(*at == '[' ? skip_range(at + 1, '0', '?') : at, ' ', '/');

	if (*last < '0' || *last > '~')
		return last;
	/* A program that draws the screen moves the cursor in place of newlines and spaces. */
	if (*at == '[' && strchr("HfEd", *last) && is_in_line(out))
		g_string_append_c(out, '\n');
	if (*at == '[' && *last == 'C')
		g_string_append_printf(
			out, "%*s", (int)CLAMP(g_ascii_strtoull(at + 1, NULL, 10), 1, WIDEST_GAP),
			"");
	return last + 1;
}

void terminal_undo(GString *in, GString *out)
{
	bool has_returned = false;

	respell(in);
	for (const char *at = in->str; *at;) {
		size_t plain = strcspn(at, ESCAPE "\r\b\x0e\x0f");

		/* What would be written over the line is a line of its own. */
		if (plain && has_returned && *at != '\n' && is_in_line(out))
			g_string_append_c(out, '\n');
		append_lines(out, at, plain);
		at += plain;
		has_returned = *at == '\r' || (has_returned && !plain);
		if (*at == '\b' && is_in_line(out))
			g_string_truncate(out, out->len - 1);
		if (*at)
			at = *at == *ESCAPE ? follow_sequence(at + 1, out) : at + 1;
	}
}
