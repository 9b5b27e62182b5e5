#include "base/text/printable.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static bool is_shown(gunichar c)
{
	GUnicodeType type = g_unichar_type(c);

	return c == '\n' || c == '\t' ||
	       (g_unichar_isprint(c) && type != G_UNICODE_LINE_SEPARATOR &&
		type != G_UNICODE_PARAGRAPH_SEPARATOR);
}

char *printable_new(const char *bytes, size_t size)
{
	g_autofree char *valid = g_utf8_make_valid(size ? bytes : "", size);
	GString *text = g_string_sized_new(size);

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);

		if (c != '\r')
			g_string_append_unichar(text, is_shown(c) ? c : '?');
	}
	return g_string_free(text, false);
}

char *printable_line(const char *bytes)
{
	char *text = printable_new(bytes, strlen(bytes));

	return g_strdelimit(text, "\t\n", '?');
}
