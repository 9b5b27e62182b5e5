#include "base/printable.h"

#include <glib.h>
#include <stdbool.h>

char *printable_new(const char *bytes, size_t size)
{
	g_autofree char *valid = g_utf8_make_valid(size ? bytes : "", size);
	GString *text = g_string_sized_new(size);

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);

		if (c != '\r')
			g_string_append_unichar(
				text, g_unichar_iscntrl(c) && c != '\n' && c != '\t' ? '?' : c);
	}
	return g_string_free(text, false);
}
