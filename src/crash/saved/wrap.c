/*
 * In a log whose lines have times, the rest of a wrapped line has none. Neither has a program's
 * output on the same console, so a line is taken for a rest only if the line before it was full.
 */
#include "crash/parse/kinds.h"
#include "crash/saved/steps.h"

#define NARROWEST 60    /* columns */
#define WIDEST_MAIL 100 /* a log with longer lines was not wrapped at words */
#define QUOTE_ROOM 8    /* the lines of a mail were wrapped before or after they were quoted */
#define LONGEST_GAP 16  /* a terminal drops the spaces at the end of a line */

struct layout {
	size_t width;    /* of the longest line that has a time and several words */
	bool cuts_words; /* as a terminal does */
};

static bool has_digits(const char *at, size_t count)
{
	while (count && g_ascii_isdigit(*at++))
		count--;
	return !count;
}

/* Whether @at, which follows a digit, is in "0.000000", "0:00:00" or /dev/kmsg's "0,-;". */
static bool is_in_time(const char *at)
{
	if (*at == ',')
		return at[1] == '-' && (at[2] == ';' || at[2] == ',');
	if (*at == '.')
		return has_digits(at + 1, 6);
	return has_digits(at + 1, 2) && at[3] == ':' && has_digits(at + 4, 2);
}

static bool has_time(const char *line)
{
	for (const char *at = line; *(at += strcspn(at, ",.:\n")) && *at != '\n'; at++)
		if (at > line && g_ascii_isdigit(at[-1]) && is_in_time(at))
			return true;
	return false;
}

/* False if nothing in the log can have been wrapped. */
static bool measure(const char *log, struct layout *layout)
{
	size_t last = 0, rests = 0, by_length[2] = { 0 }; /* after a full line, and one less */

	for (const char *line = log; *line; line = line_after(line)) {
		size_t length = has_time(line) ? strcspn(line, "\n") : 0;

		/* A mail program lets one long word run past the edge. */
		if (length > MAX(layout->width, QUOTE_ROOM) &&
		    memchr(line + QUOTE_ROOM, ' ', length - QUOTE_ROOM)) {
			by_length[1] = length == layout->width + 1 ? by_length[0] : 0;
			by_length[0] = 0;
			layout->width = length;
		}
		if (last && !length && *line != '\n') {
			rests++;
			if (layout->width - last < G_N_ELEMENTS(by_length))
				by_length[layout->width - last]++;
		}
		last = length;
	}
	size_t full = by_length[0] + by_length[1];

	layout->cuts_words = by_length[0] && full * 3 >= rests * 2;
	return rests && layout->width >= NARROWEST &&
	       (layout->cuts_words || layout->width <= WIDEST_MAIL);
}

static bool is_rest(const struct layout *layout, size_t last_length, const char *text)
{
	if (!last_length || !*text || has_time(text))
		return false;
	bool fits = layout->cuts_words
			    ? last_length + LONGEST_GAP < layout->width
			    : last_length + strcspn(text, " ") + QUOTE_ROOM < layout->width;

	if (fits || (*text == ' ' && !layout->cuts_words))
		return false;
	return !kind_of_line(text, KINDS_OF_SAVED_LOG, NULL) && !g_str_has_prefix(text, "Call ") &&
	       !strstr(text, " Part");
}

void wrap_undo(GString *in, GString *out)
{
	struct layout layout = { 0 };
	size_t last_length = 0; /* 0 unless the last line had a time, or was the rest of one */
	bool is_quoted = false;
	char *at = in->str;

	if (!measure(at, &layout)) {
		log_pass_on(in, out);
		return;
	}
	for (const char *line; (line = line_take(&at));) {
		const char *text = line + (is_quoted ? strspn(line, "> ") : 0);

		if (!is_rest(&layout, last_length, text)) {
			line_put(out, line);
			last_length = has_time(line) ? strlen(line) : 0;
			is_quoted = *line == '>';
			continue;
		}
		g_string_truncate(out, out->len - 1);
		if (!(layout.cuts_words && last_length == layout.width) &&
		    out->str[out->len - 1] != ' ')
			g_string_append_c(out, ' ');
		line_put(out, text);
		last_length = strlen(line);
	}
}
