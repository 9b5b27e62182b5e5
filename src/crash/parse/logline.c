#include "crash/parse/logline.h"

#include <glib.h>
#include <string.h>
#include <syslog.h>

/* Past the digits at @at and the @last that follows them; NULL if either is missing. */
static const char *after_number(const char *at, char last)
{
	const char *end = at;

	while (g_ascii_isdigit(*end))
		end++;
	return end > at && *end == last ? end + 1 : NULL;
}

/* Reads one of "<4>", "[    1.000000]" and "[   T12]". Returns its end, or NULL. */
static const char *read_field(const char *at, struct logline_prefix *prefix)
{
	const char *end;

	if (*at == '<' && (end = after_number(at + 1, '>'))) {
		prefix->is_of_program |= LOG_FAC(g_ascii_strtoull(at + 1, NULL, 10)) != LOG_KERN;
		return end;
	}
	if (*at != '[')
		return NULL;
	at += 1 + strspn(at + 1, " ");
	if ((*at == 'T' || *at == 'C') && (end = after_number(at + 1, ']')))
		prefix->caller = g_ascii_strtoull(at + 1, NULL, 10) * 2 + (*at == 'T') + 1;
	else if ((end = after_number(at, '.')) && (end = after_number(end, ']')))
		prefix->has_time = true;
	return end ? end + (*end == ' ') : NULL;
}

struct logline_prefix logline_prefix(const char *text)
{
	struct logline_prefix prefix = { 0 };

	for (const char *at = text; (at = read_field(at, &prefix));)
		prefix.length = at - text;
	return prefix;
}

static void copy_text(const char *at, const char *end, char *buffer)
{
	size_t length = 0;

	for (; at < end && length < LOGLINE_LONGEST; at++)
		if (*at && *at != '\r')
			buffer[length++] = *at;
	buffer[length] = '\0';
}

bool logline_next(const char **at, const char *end, struct logline *line)
{
	while (*at < end) {
		const char *newline = memchr(*at, '\n', end - *at);

		copy_text(*at, newline ?: end, line->buffer);
		*at = newline ? newline + 1 : end;
		line->prefix = logline_prefix(line->buffer);
		line->text = line->buffer + line->prefix.length;
		if (!line->prefix.is_of_program)
			return true;
	}
	return false;
}
