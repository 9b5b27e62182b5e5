/*
 * Only the values that matter are parsed. A whole document would take many times its size in
 * memory, and one that a crash or `tail` has cut short would give nothing.
 */
#include "crash/saved/record.h"
#include "crash/saved/steps.h"

#include <jansson.h>

#define BLANKS " \t\n"
#define BETWEEN_STRINGS BLANKS "\x1e{[],:+-.0123456789Eaeflnrstu"

/* Whether the line opens an object, alone or amid a list. */
static bool opens_object(const char *at)
{
	at += strspn(at, " \t\x1e[,}");
	return *at == '{' && at[1 + strspn(at + 1, BLANKS)] == '"';
}

/* The closing quote of the string that opens at @at, or NULL if its line has none. */
static const char *string_end(const char *at)
{
	for (at++; *(at += strcspn(at, "\"\\\n")) == '\\' && at[1];)
		at += 2;
	return *at == '"' ? at : NULL;
}

/* The journal writes a message that is not plain text as a list of bytes. */
static GString *read_bytes(const char *at)
{
	GString *bytes = g_string_new(NULL);

	while (g_ascii_isdigit(*(at += 1 + strspn(at + 1, BLANKS ",")))) {
		char *end;
		char byte = (char)g_ascii_strtoull(at, &end, 10);

		if (byte)
			g_string_append_c(bytes, byte);
		at = end - 1;
	}
	return bytes;
}

/* NULL if it is no string, number or list of bytes. */
static char *read_value(const char *at)
{
	const char *end = *at == '"' ? string_end(at) : NULL;

	if (*at == '[')
		return g_string_free(read_bytes(at), false);
	if (g_ascii_isdigit(*at))
		return g_strndup(at, strspn(at, "0123456789"));
	if (!end)
		return NULL;
	json_auto_t *string = memchr(at, '\\', end - at)
				      ? json_loadb(at, end + 1 - at, JSON_DECODE_ANY, NULL)
				      : NULL;

	return string ? g_strdup(json_string_value(string)) : g_strndup(at + 1, end - at - 1);
}

/* Reads on until something is no JSON, and returns where that is. */
static const char *read_objects(const char *at, bool *has_message, GString *out)
{
	struct record record = { 0 };

	for (;; at++) {
		at += strspn(at, BETWEEN_STRINGS);
		if (*at == '}') {
			record_flush(&record, out);
			continue;
		}
		const char *name = at + 1, *end = *at == '"' ? string_end(at) : NULL;

		if (!end)
			break;
		const char *colon = end + 1 + strspn(end + 1, BLANKS);

		if (*colon == ':' && record_has_field(name, end - name)) {
			g_autofree char *value = read_value(colon + 1 + strspn(colon + 1, BLANKS));

			if (value)
				record_set(&record, name, end - name, value);
			*has_message |= record.message != NULL;
		}
		at = end;
	}
	record_flush(&record, out);
	return at;
}

void json_undo(GString *in, GString *out)
{
	for (const char *at = in->str; *at;) {
		bool has_message = false;
		const char *stop = opens_object(at) ? read_objects(at, &has_message, out) : at;
		const char *newline = memrchr(at, '\n', stop - at);
		/* The line in which it stopped may be plain text, so it is read again. */
		const char *next = newline && *stop ? newline + 1 : line_after(stop);

		if (!has_message)
			g_string_append_len(out, at, next - at);
		at = next;
	}
}
