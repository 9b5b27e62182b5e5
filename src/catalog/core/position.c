#include "catalog/core/position.h"

void error_make_printable(GError *error)
{
	GString *message = g_string_new(NULL);

	for (const char *at = error->message; *at;) {
		gunichar character = g_utf8_get_char_validated(at, -1);

		if (g_unichar_validate(character) && g_unichar_isprint(character)) {
			g_string_append_unichar(message, character);
			at = g_utf8_next_char(at);
		} else {
			g_string_append_printf(message, "\\x%02x", (unsigned char)*at++);
		}
	}
	g_free(error->message);
	error->message = g_string_free(message, false);
}
