/*
 * Only the values that matter are parsed. A whole document would take many times its size in
 * memory, and one that a crash or `tail` has cut short would give nothing.
 */
#include "crash/parse/kinds.h"
#include "crash/parse/pattern.h"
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

/* A string under a key that record_set() does not know. Both point at their opening quotes. */
struct other {
	const char *key, *value;
};

static bool is_same_key(const char *key, const char *other)
{
	return other && !strncmp(key, other, string_end(key) + 1 - key);
}

static bool is_of_kernel(const char *key, const char *text)
{
	static struct pattern sign =
		SEARCH("Call [Tt]race:|\\[ cut here \\]|\\[ *\\d+\\.\\d{6}\\]");

	/* These only repeat a report's heading. */
	if (is_same_key(key, "\"title\"") || is_same_key(key, "\"kind\""))
		return false;
	return pattern_matches(&sign, text) || kind_of_line(text, KINDS_OF_SAVED_LOG, NULL) ||
	       kind_find_heading(text);
}

/*
 * A key that has once held a kernel's line is the @log_key from then on. Returns whether there was
 * any such line among the @others of the @record, and empties them.
 */
static bool put_others(GArray *others, const struct record *record, const char **log_key,
		       GString *out)
{
	size_t length = out->len;

	for (size_t i = 0; i < others->len && !record->is_of_program; i++) {
		const struct other *other = &g_array_index(others, struct other, i);

		/* If the record has a message, another key counts only if it holds a whole log. */
		if (record->message &&
		    !memmem(other->value, string_end(other->value) - other->value, "\\n", 2))
			continue;
		g_autofree char *text = read_value(other->value);

		if (is_same_key(other->key, *log_key) || is_of_kernel(other->key, text)) {
			*log_key = other->key;
			line_put(out, g_strchomp(text));
		}
	}
	g_array_set_size(others, 0);
	return out->len > length;
}

/* Reads on until something is no JSON, and returns where that is. */
static const char *read_objects(const char *at, const char **log_key, bool *has_message,
				GString *out)
{
	g_autoptr(GArray) others = g_array_new(false, false, sizeof(struct other));
	struct other other = { 0 };
	struct record record = { 0 };

	for (;; at++) {
		at += strspn(at, BETWEEN_STRINGS);
		if (*at == '}') {
			*has_message |= put_others(others, &record, log_key, out);
			record_flush(&record, out);
			continue;
		}
		const char *name = at + 1, *end = *at == '"' ? string_end(at) : NULL;

		if (!end)
			break;
		const char *colon = end + 1 + strspn(end + 1, BLANKS);

		if (*colon != ':') {
			other.value = at;
			if (other.key)
				g_array_append_val(others, other);
		} else if (!record_has_field(name, end - name)) {
			other.key = at;
		} else {
			g_autofree char *value = read_value(colon + 1 + strspn(colon + 1, BLANKS));

			other.key = NULL;
			if (value)
				record_set(&record, name, end - name, value);
			*has_message |= record.message != NULL;
		}
		at = end;
	}
	*has_message |= put_others(others, &record, log_key, out);
	record_flush(&record, out);
	return at;
}

void json_undo(GString *in, GString *out)
{
	const char *log_key = NULL;

	for (const char *at = in->str; *at;) {
		bool has_message = false;
		const char *stop =
			opens_object(at) ? read_objects(at, &log_key, &has_message, out) : at;
		const char *newline = memrchr(at, '\n', stop - at);
		/* The line in which it stopped may be plain text, so it is read again. */
		const char *next = newline && *stop ? newline + 1 : line_after(stop);

		if (!has_message)
			g_string_append_len(out, at, next - at);
		at = next;
	}
}
