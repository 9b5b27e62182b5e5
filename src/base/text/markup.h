/* Keeps text as text in HTML, XML and GitHub's workflow commands. */
#pragma once
#include <glib.h>

/* Like g_string_append_printf(), with every argument escaped. */
void markup_append(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* An annotation in a GitHub workflow. */
struct annotation {
	const char *level;        /* notice, warning or error */
	const char *file;         /* or NULL */
	unsigned line, last_line; /* each may be 0 */
	const char *title, *message;
};
void markup_append_annotation(GString *out, const struct annotation *annotation);
