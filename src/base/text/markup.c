#include "base/text/markup.h"

#include <string.h>

#define SPECIAL_IN_MESSAGE "%\r\n"
#define SPECIAL_IN_PROPERTY SPECIAL_IN_MESSAGE ":,"

void markup_append(GString *out, const char *format, ...)
{
	va_list values;

	va_start(values, format);
	g_autofree char *markup = g_markup_vprintf_escaped(format, values);
	va_end(values);
	g_string_append(out, markup);
}

static void append_workflow_text(GString *out, const char *text, const char *marks)
{
	for (; *text; text++)
		g_string_append_printf(out, strchr(marks, *text) ? "%%%02X" : "%c", *text);
}

void markup_append_annotation(GString *out, const struct annotation *annotation)
{
	g_string_append_printf(out, "::%s ", annotation->level);
	if (annotation->file) {
		append_workflow_text(g_string_append(out, "file="), annotation->file,
				     SPECIAL_IN_PROPERTY);
		g_string_append_c(out, ',');
	}
	if (annotation->line)
		g_string_append_printf(out, "line=%u,", annotation->line);
	if (annotation->last_line)
		g_string_append_printf(out, "endLine=%u,", annotation->last_line);
	append_workflow_text(g_string_append(out, "title="), annotation->title,
			     SPECIAL_IN_PROPERTY);
	append_workflow_text(g_string_append(out, "::"), annotation->message, SPECIAL_IN_MESSAGE);
	g_string_append_c(out, '\n');
}
