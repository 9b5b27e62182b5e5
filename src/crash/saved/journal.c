#include "crash/parse/pattern.h"
#include "crash/saved/record.h"
#include "crash/saved/steps.h"

#include <stdint.h>

#define BINARY_MESSAGE "\nMESSAGE\n"
#define FIELD_NAME "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define MESSAGE_INDENT "            " /* of its later lines, in the verbose format */

void journal_undo_binary(GString *in, GString *out)
{
	const char *at = in->str, *end = at + in->len, *field;
	uint64_t size;

	while ((field = memmem(at, end - at, BINARY_MESSAGE, strlen(BINARY_MESSAGE))) &&
	       (size_t)(end - field) >= strlen(BINARY_MESSAGE) + sizeof(size)) {
		const char *value = field + strlen(BINARY_MESSAGE) + sizeof(size);

		memcpy(&size, value - sizeof(size), sizeof(size));
		size = GUINT64_FROM_LE(size);
		g_string_append_len(out, at, field + 1 - at);
		at = field + 1;
		if (size > (size_t)(end - value))
			continue;
		g_string_append(out, "MESSAGE=");
		for (at = value; at < value + size; at++) {
			g_string_append_c(out, *at);
			if (*at == '\n')
				g_string_append(out, MESSAGE_INDENT);
		}
	}
	if (at == in->str)
		log_pass_on(in, out);
	else
		g_string_append_len(out, at, end - at);
}

void journal_undo_fields(GString *in, GString *out)
{
	static struct pattern message = SEARCH("(?m)^ *MESSAGE=");
	struct record record = { 0 };
	bool is_in_entry = false, is_in_message = false;
	char *at = in->str;

	if (!strstr(at, "MESSAGE=") || !pattern_matches(&message, at)) {
		log_pass_on(in, out);
		return;
	}
	for (const char *line; (line = line_take(&at));) {
		const char *name = line + strspn(line, " ");
		size_t length = strspn(name, FIELD_NAME);

		if (is_in_message && g_str_has_prefix(line, MESSAGE_INDENT)) {
			g_string_append_printf(record.message, "\n%s",
					       line + strlen(MESSAGE_INDENT));
			continue;
		}
		bool is_field = length && name[length] == '=';

		is_in_message = g_str_has_prefix(name, "MESSAGE=");
		if (!is_field || (is_in_message && record.message))
			record_flush(&record, out);
		/* A blank line ends an entry of the one format, and a cursor heads one of the
		 * other. */
		if (is_field)
			record_set(&record, name, length, name + length + 1);
		else if (*line ? !strstr(line, " [s=") : !is_in_entry)
			line_put(out, line);
		is_in_entry = is_field;
	}
	record_flush(&record, out);
}
