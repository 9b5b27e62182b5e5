#include "prog/csource/quote.h"

#include <stdbool.h>
#include <string.h>

#define LITERAL_COLUMNS 72

static bool is_safe_in_comment(const char *at, char before)
{
	if (!g_ascii_isprint(*at))
		return false;
	if (*at == '\\')
		return at[1 + strspn(at + 1, " ")] != '\0';
	return !(*at == '/' && before == '*') && !(*at == '*' && before == '/') &&
	       !(*at == '?' && before == '?');
}

void source_append_comment(GString *out, const char *text)
{
	for (const char *at = text; *at; at++) {
		if (is_safe_in_comment(at, out->len ? out->str[out->len - 1] : ' '))
			g_string_append_c(out, *at);
		else
			g_string_append_printf(out, "\\x%02x", (uint8_t)*at);
	}
}

void source_append_note(GString *out, const char *text)
{
	if (!text)
		return;
	g_string_append(out, " /* ");
	source_append_comment(out, text);
	g_string_append(out, " */");
}

/* Stray letters in binary data only get in the way. */
static bool is_mostly_text(const uint8_t *bytes, size_t size)
{
	size_t letters = 0, others = 0;

	for (size_t i = 0; i < size; i++) {
		letters += g_ascii_isprint(bytes[i]);
		others += bytes[i] && !g_ascii_isprint(bytes[i]);
	}
	return letters >= 3 * others;
}

void source_append_literal(GString *out, const uint8_t *bytes, size_t size)
{
	bool text = is_mostly_text(bytes, size), after_hex = false;
	size_t line_start = out->len;

	g_string_append_c(out, '"');
	for (const uint8_t *at = bytes; at < bytes + size; at++) {
		if (out->len - line_start > LITERAL_COLUMNS) {
			g_string_append(out, "\"\n\t       \"");
			line_start = out->len - 1;
		}
		/* An escape would swallow a hex digit that follows it. */
		after_hex = !text || !g_ascii_isprint(*at) || (after_hex && g_ascii_isxdigit(*at));
		if (after_hex)
			g_string_append_printf(out, "\\x%02x", *at);
		else
			g_string_append_printf(out, strchr("\"\\?", *at) ? "\\%c" : "%c", *at);
	}
	g_string_append_c(out, '"');
}
