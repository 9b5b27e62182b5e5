#include "base/text/flag.h"

#include "base/failure.h"
#include "base/text/nearest.h"
#include "base/text/quantity.h"

#include <inttypes.h>
#include <string.h>

bool flag_switch(const struct flag *flag, G_GNUC_UNUSED const char *text,
		 G_GNUC_UNUSED GError **err)
{
	*(bool *)flag->place = true;
	return true;
}

bool flag_text(const struct flag *flag, const char *text, GError **err)
{
	*(const char **)flag->place = text;
	return *text || fail(err, FAILURE_INPUT, "the value is empty");
}

static bool read_number(const struct flag *flag, const char *text, guint64 *number, GError **err)
{
	return g_ascii_string_to_unsigned(text, 10, flag->min, flag->max, number, NULL) ||
	       fail(err, FAILURE_INPUT, "\"%s\" is not a whole number from %" PRIu64 " to %" PRIu64,
		    text, flag->min, flag->max);
}

bool flag_u64(const struct flag *flag, const char *text, GError **err)
{
	return read_number(flag, text, flag->place, err);
}

bool flag_unsigned(const struct flag *flag, const char *text, GError **err)
{
	guint64 number;

	if (!read_number(flag, text, &number, err))
		return false;
	*(unsigned *)flag->place = number;
	return true;
}

bool flag_duration(const struct flag *flag, const char *text, GError **err)
{
	return quantity_read_duration(text, flag->place, err);
}

bool flag_size(const struct flag *flag, const char *text, GError **err)
{
	static const struct unit units[] = { { "", 1 },       { "M", 1 },    { "MB", 1 },
					     { "MiB", 1 },    { "G", 1024 }, { "GB", 1024 },
					     { "GiB", 1024 }, { NULL, 0 } };
	double mib = quantity_read(text, units);

	if (mib < flag->min || mib > flag->max)
		return fail(err, FAILURE_INPUT,
			    "\"%s\" is not a size from %" PRIu64 "M to %" PRIu64
			    "G, such as 512M or 2G",
			    text, flag->min, flag->max / 1024);
	*(unsigned *)flag->place = mib;
	return true;
}

int flags_choose(const char *const *choices, const char *text, GError **err)
{
	struct nearest nearest = { .typed = text };

	for (int i = 0; choices[i]; i++) {
		if (!g_ascii_strcasecmp(choices[i], text))
			return i;
		nearest_offer(&nearest, choices[i]);
	}
	g_autofree char *all = g_strjoinv(", ", (char **)choices), *hint = nearest_hint(&nearest);
	g_set_error(err, FAILURE, FAILURE_INPUT, "\"%s\" is not one of %s%s", text, all, hint);
	return -1;
}

bool flag_choice(const struct flag *flag, const char *text, GError **err)
{
	return (*(int *)flag->place = flags_choose(flag->choices, text, err)) >= 0;
}

static void append(const struct flag *flag, const char *item, size_t length)
{
	char ***list = flag->place;
	size_t count = *list ? g_strv_length(*list) : 0;

	*list = g_renew(char *, *list, count + 2);
	(*list)[count] = g_strndup(item, length);
	(*list)[count + 1] = NULL;
}

bool flag_texts(const struct flag *flag, const char *text, GError **err)
{
	append(flag, text, strlen(text));
	return *text || fail(err, FAILURE_INPUT, "the value is empty");
}

bool flag_list(const struct flag *flag, const char *text, GError **err)
{
	g_auto(GStrv) items = g_strsplit(text, ",", -1);
	bool any = false;

	for (char **item = items; *item; item++) {
		if (*g_strstrip(*item))
			append(flag, *item, strlen(*item));
		any = any || **item;
	}
	return any || fail(err, FAILURE_INPUT, "the value is empty");
}

/* The longest start of @text that names a file and ends at one of @ends, or 0. */
static size_t longest_existing(const char *text, const char *ends)
{
	for (size_t length = strlen(text); length; length--) {
		g_autofree char *path = strchr(ends, text[length]) ? g_strndup(text, length) : NULL;

		if (path && g_file_test(path, G_FILE_TEST_EXISTS))
			return length;
	}
	return 0;
}

bool flag_paths(const struct flag *flag, const char *text, GError **err)
{
	if (!text[strspn(text, ",")])
		return fail(err, FAILURE_INPUT, "the value is empty");
	while (*(text += strspn(text, ","))) {
		/* If the file is missing, its folder's commas still belong to it. */
		size_t length = longest_existing(text, ",/");

		length += strcspn(text + length, ",");
		append(flag, text, length);
		text += length;
	}
	return true;
}

bool flag_words(const struct flag *flag, const char *text, GError **err)
{
	g_autoptr(GError) cause = NULL;
	g_auto(GStrv) words = NULL;

	if (!g_shell_parse_argv(text, NULL, &words, &cause))
		return cause->code == G_SHELL_ERROR_EMPTY_STRING ||
		       fail(err, FAILURE_INPUT, "a quote or backslash is left open in: %s", text);
	for (char **word = words; *word; word++)
		append(flag, *word, strlen(*word));
	return true;
}
